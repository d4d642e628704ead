// The commonest cells: small ones without weights, which lie wholly inside the solid. A warp a cell.
#include "lloyd/nearby.cuh"
#include "lloyd/plain.cuh"
#include "lloyd/work.cuh"

// The first shell ends at this share of the reach. It holds about 20 sites, and most of those that leave a
// wall.
constexpr double FIRST_SHELL_REACH = 0.57;

// A cell, in coordinates from its site.
class PlainCell {
 public:
  static constexpr u32 MOST_IN_SHELL = 160;

  struct Memory {
    PlainPolyhedron::Memory shape;
    Bisector walls[WARP_LANES];
    u16 shell[MOST_IN_SHELL];
  };

  const Vec origin;
  PlainPolyhedron shape;
  // No vertex is farther from the site.
  double radius;

  __device__ PlainCell(const Sites& sites, const Nearby& nearby, u32 rank, Memory& memory)
      : origin(sites.tree.items[rank].position),
        shape(memory.shape, nearby.reach / 2),
        sites(sites),
        nearby(nearby),
        rank(rank),
        memory(memory) {}

  // Cuts it with every nearby site that could. False if it gives up.
  __device__ bool build() {
    if (nearby.reach == 0) return false;
    const u32 centre = nearby.scale.rounded(origin);
    u32 start = 0, end = nearby.scale.rounded_up(FIRST_SHELL_REACH * nearby.reach);
#pragma unroll 1
    while (start < end) {
      const u32 count = nearby.list_shell(centre, start, end, memory.shell, MOST_IN_SHELL);
      if (count > MOST_IN_SHELL) return false;
#pragma unroll 1
      for (u32 first = 0; first < count; first += WARP_LANES) {
        if (!cut_by_batch(first, count, start == 0 && first == 0)) return false;
      }
      radius = radius_of(shape);
      start = end, end = nearby.scale.rounded_up(2 * radius < nearby.reach ? 2 * radius : nearby.reach);
    }
    return true;
  }

  // Whether no other site can cut it. Then nothing is left of the cube that it started as, either.
  __device__ bool is_certain() const { return 2 * radius < nearby.reach; }

 private:
  const Sites& sites;
  const Nearby& nearby;
  const u32 rank;
  Memory& memory;

  // Each lane prepares the wall of one site of the shell. Most of the first batch cut, so the nearest goes
  // first. Most of the others miss, and each lane can tell that of its own.
  __device__ bool cut_by_batch(u32 first, u32 count, bool is_first) {
    const u32 other = first + lane_index() < count ? nearby.ranks[memory.shell[first + lane_index()]] : rank;
    const Vec step = sites.tree.items[other].position - origin;
    const double coincident = sites.enclosure.coincident * sites.enclosure.coincident + DBL_MIN;
    if (__any_sync(ALL_LANES, other != rank && squared(step) <= coincident)) return false;
    const Bisector own(other != rank ? step : splat(2 * nearby.reach), nearby.reach / 2);
    const bool is_wanted = is_first ? other != rank : shape.is_cut_by(own);
    u32 wanted = 0, place = take_number(is_wanted, wanted);
    if (is_first) place = NearestFirst(is_wanted, squared(step)).own_place();
    __syncwarp();
    if (is_wanted) memory.walls[place] = own;
    __syncwarp();
#pragma unroll 1
    for (u32 next = 0; next < wanted; ++next) {
      if (!shape.cut(Bisector(memory.walls[next]))) return false;
    }
    return true;
  }
};

// Whether it is clear of a box's sides, and no image of a site is near enough to cut it.
__device__ bool is_inside_box(const Enclosure& box, const PlainCell& cell) {
  const Images images = box.images_near(cell.origin, 2 * cell.radius, 0);
  bool is_inside = images.low.bytes == 0 && images.high.bytes == 0;
  cell.shape.for_each_vertex([&](Vec vertex) {
    const Vec point = cell.origin + vertex * (1 + CLEARANCE);
    is_inside &= squared(box.clamped(point) - point) == 0;
  });
  return __all_sync(ALL_LANES, is_inside);
}

// `lists` are those of the leaves from `first_leaf` on. It leaves to `work` the cells that the surface of a
// mesh may cut, and to `hard` the others that it cannot do.
WARP_KERNEL(32)
integrate_plain_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                      const __grid_constant__ Work work, u32 first_leaf, const Nearby* __restrict__ lists,
                      Leftovers hard) {
  __shared__ PlainCell::Memory memory;
  const Nearby& nearby = lists[blockIdx.x / WARP_LANES];
  const u32 rank = first_leaf * WARP_LANES + blockIdx.x;
  PlainCell cell(sites, nearby, rank, memory);
  if (!cell.build()) return hard.add(rank);
  // A later launch may do it again.
  work.finish(rank, {}, integrate_about(cell.shape, {}));
  if (solid.body == Body::BOX) {
    if (!is_inside_box(sites.enclosure, cell)) return hard.add(rank);
  } else if (!nearby.is_inside && !solid.encloses(cell.origin, bounds_of(cell))) {
    return work.left.add(rank);
  }
  if (!cell.is_certain()) hard.add(rank);
}
