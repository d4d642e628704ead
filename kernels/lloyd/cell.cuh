// A site's convex cell in the enclosure, as in cpu/cell.rs. A warp builds it together.
#pragma once

#include "lloyd/polyhedron.cuh"
#include "lloyd/sites.cuh"

// The first shell of neighbours ends at this share of the mean squared distance in the site's leaf.
constexpr double FIRST_SHELL = 0.45;
// Each further one ends at this many times the squared distance of the last.
constexpr double SHELL_GROWTH = 4;

// Nearly every cell is certain after this many shells. Theirs are small enough to search in any order.
constexpr u32 NEAR_SHELLS = 3;
// With more batches of sites than this they are not: the site's leaf spans a gap, or a cluster lies near.
constexpr u32 MOST_NEAR_BATCHES = 10;
// Then the first shell starts again, this many times smaller.
constexpr double CROWDED_SHRINK = 1024;

// Up to a warp's worth of sites that wait to be tried, in shared memory.
struct Candidates {
  Plane walls[WARP_LANES];
  double slacks[WARP_LANES];
  Name names[WARP_LANES];
};

// No vertex is farther from the origin.
template <typename Shape>
__device__ double radius_of(const Shape& shape) {
  double farthest = 0;
  shape.for_each_vertex(
      [&](Vec vertex) { farthest = squared(vertex) > farthest ? squared(vertex) : farthest; });
  return sqrt(warp_upper_bound(farthest));
}

// A cell, in coordinates from `origin`.
struct Cell {
  const Sites& sites;
  Polyhedron<true> shape;
  u32 rank;
  Site site;
  // The site, or a point of the enclosure if it lies outside: small coordinates round least.
  Vec origin;
  // No vertex is farther from the origin.
  double radius;
  // Nor at a greater squared distance from the site.
  double span;
  // No site at this squared distance or more can cut the cell.
  double security;
  // The squared distances of the sites that are tried now.
  double shell_start, shell_end;
  // The image of the tree that is searched now, and the site less its offset.
  Image image;
  Vec viewpoint;
  Candidates& candidates;
  u32 candidate_count = 0, batches = 0;
  // TRIMMED, unless it is empty or too large for its memory.
  Cut outcome = Cut::TRIMMED;

  __device__ Cell(const Sites& sites, u32 rank, double* memory, u32 slots, Candidates& candidates)
      : sites(sites),
        shape(memory, slots),
        rank(rank),
        site(sites.tree.items[rank]),
        origin(sites.enclosure.clamped(site.position)),
        candidates(candidates) {
    shape.reset_to(sites.enclosure, origin, rank);
    measure();

    // The near sites all round go first, or far ones on one side would make cuts that do not last.
    const Site* other = sites.tree.item_of_lane(rank / WARP_LANES);
    const double spread = from_lane(warp_sum(other ? squared(other->position - site.position) : 0), 0);
    shell_start = 0, shell_end = FIRST_SHELL * spread / __popc(__ballot_sync(ALL_LANES, other != nullptr));
    const auto is_in_reach = [&](const Bounds& node) {
      const double distance = node.distance_squared(viewpoint);
      return distance < reach() &&
             (!sites.is_weighted || may_be_cut_by(distance, sites.heaviest_under(node)));
    };
    const auto visit = [&](u32 leaf) { return batches < MOST_NEAR_BATCHES && visit_leaf(leaf); };
#pragma unroll 1
    for (u32 shell = 0; shell < NEAR_SHELLS && is_uncertain(); ++shell) {
      if (!search_images([&] { return sites.tree.for_each_leaf(is_in_reach, visit); })) {
        if (shell_start == 0) shell_end /= CROWDED_SHRINK;
        break;
      }
      end_shell();
    }
  }

  // Whether a site that has not been tried could still cut it.
  __device__ bool is_uncertain() const { return outcome == Cut::TRIMMED && shell_start < security; }

  // Goes on past the near shells, as a cell must that reaches far through empty space.
  __device__ void certify() {
    while (is_uncertain()) {
      if (search_images([&] { return sites.tree.search_around(viewpoint, *this); })) end_shell();
    }
  }

  // The site, from the origin.
  __device__ Vec centre() const { return site.position - origin; }

  // The points that are nearer to this site than to the other.
  __device__ Plane bisector(Name name) const {
    const Site other = sites.tree.items[name.rank];
    Vec normal = other.position - site.position;
    if (sites.is_periodic) {
      normal = normal + sites.enclosure.offset(name.image);
      if (squared(normal) <= sites.enclosure.coincident * sites.enclosure.coincident) normal = {};
    }
    return {normal, (dot(normal, normal + centre() * 2) + (site.weight - other.weight)) / 2};
  }

  __device__ double reach() const { return security < shell_end ? security : shell_end; }

  // Whether a site in the box could be nearer to some vertex than this one.
  __device__ bool wants(const Bounds& bounds) const {
    const Bounds box = bounds.relative_to(origin + (viewpoint - site.position));
    const double advantage = sites.heaviest_under(bounds) - site.weight;
    bool is_threatened = false;
    shape.for_each_vertex([&](Vec vertex) {
      is_threatened |=
          box.distance_squared(vertex) - advantage <= squared(vertex - centre()) * (1 + TOLERANCE);
    });
    return __any_sync(ALL_LANES, is_threatened);
  }

  // Lists the leaf's sites that lie in the shell. False if the cell is finished with.
  __device__ bool visit_leaf(u32 leaf) {
    const u32 other_rank = leaf * WARP_LANES + lane_index();
    const Site* other = sites.tree.item_of_lane(leaf);
    const double distance = other ? squared(other->position - viewpoint) : CUDART_INF;
    bool wanted = distance >= shell_start && distance < reach();
    wanted &= other_rank != rank || !image.is_in_enclosure();
    if (sites.is_weighted) wanted = wanted && may_be_cut_by(distance, other->weight);
    if (candidate_count + __popc(__ballot_sync(ALL_LANES, wanted)) > WARP_LANES && !try_candidates())
      return false;
    const u32 place = take_number(wanted, candidate_count);
    if (wanted) candidates.names[place] = {other_rank, image};
    __syncwarp();
    return true;
  }

 private:
  // Whether the wall of a site of this weight, at this squared distance or more, could reach a vertex.
  __device__ bool may_be_cut_by(double distance, double weight) const {
    distance = distance > span ? distance : span;
    const double lead = distance - (weight - site.weight);
    return lead * fabs(lead) <= 4 * distance * span;
  }

  // Calls `search()` for each image of the tree within reach until it returns false, and says whether it
  // never did.
  template <typename Search>
  __device__ __forceinline__ bool search_images(Search search) {
    Images images{};
    if (sites.is_periodic) images = sites.enclosure.images_near(site.position, sqrt(reach()), 0);
    image = {}, viewpoint = site.position;
#pragma unroll 1
    while (search()) {
      if (!sites.is_periodic || !images.advance(image)) return true;
      viewpoint = site.position - sites.enclosure.offset(image);
    }
    return false;
  }

  // Once the cell lies within the shells, few sites can still cut it, and one more takes them all. So it
  // does when a leaf of coincident sites gives no scale.
  __device__ void end_shell() {
    try_candidates();
    shell_start = shell_end;
    shell_end = shell_end == 0 || shell_end > span ? CUDART_INF : SHELL_GROWTH * shell_end;
  }

  // Each lane prepares the wall of one candidate; the warp cuts with them, nearest first.
  __device__ bool try_candidates() {
    if (candidate_count == 0) return true;
    bool wanted = lane_index() < candidate_count;
    const Name other = wanted ? candidates.names[lane_index()] : Name{rank, {}};
    const Plane own_wall = bisector(other);
    const double own_slack = own_wall.slack(sites.slack_size < radius ? sites.slack_size : radius);
    candidate_count = 0;
    __syncwarp();

    // A coincident site has no normal, and its weight or else its index decides.
    if (__any_sync(ALL_LANES, own_slack == 0 && own_wall.offset == 0 &&
                                  sites.indices[other.rank] < sites.indices[rank])) {
      outcome = Cut::LEFT_NOTHING;
      return false;
    }
    // After the first batch, most walls miss, and each lane can tell that of its own.
    if (batches++ > 0) wanted &= shape.rises_above(own_wall, own_slack);
    const u32 count = __popc(__ballot_sync(ALL_LANES, wanted));
    if (count == 0) return true;

    const u32 place = NearestFirst(wanted, squared(own_wall.normal)).own_place();
    if (wanted)
      candidates.walls[place] = own_wall, candidates.slacks[place] = own_slack,
      candidates.names[place] = other;
    __syncwarp();

#pragma unroll 1
    for (u32 next = 0; next < count; ++next) {
      const Plane wall = candidates.walls[next];
      const Cut cut = shape.cut(wall, candidates.slacks[next], candidates.names[next]);
      if (cut == Cut::LEFT_NOTHING || cut == Cut::OVERFLOWED) {
        outcome = cut;
        return false;
      }
    }
    __syncwarp();
    measure();
    return true;
  }

  __device__ void measure() {
    radius = radius_of(shape);
    const double from_site = radius + fabs(centre().x) + fabs(centre().y) + fabs(centre().z);
    const double advantage = sites.heaviest - site.weight;
    span = from_site * from_site;
    const double distance = from_site + (sites.is_weighted ? sqrt(span + advantage) : from_site);
    security = distance * distance;
  }
};
