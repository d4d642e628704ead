// The cell of each voxel, as in cpu/voxels.rs. A block is one warp.
#include "lloyd/sites.cuh"
#include "lloyd/solid.cuh"

// A warp's tile: a lane has a voxel in each layer along z. `TILE` in gpu/voxels.rs.
constexpr u32 TILE_X = 8, TILE_Y = 4, TILE_Z = 4;

// A centre within this share of a box from its side is inside, and so is one within this share of a voxel
// from where its row crosses a surface.
constexpr double SIDE_ROUNDING = 1e-9;

// `Voxels` in voxels.rs.
struct Voxels {
  Vec first_centre;
  double side;
  Vec box_centre, to_fractions[3];
  u32 width, height, depth;

  __device__ Vec centre(u32 x, u32 y, u32 z) const {
    return first_centre + Vec{double(x), double(y), double(z)} * side;
  }

  __device__ bool is_in_box(Vec point) const {
    bool is_inside = true;
    for (const Vec& row : to_fractions)
      is_inside &= fabs(dot(row, point - box_centre)) <= 0.5 + SIDE_ROUNDING;
    return is_inside;
  }
};

// A warp a row. Its zeros become 1 where the centre is inside the surface.
WARP_KERNEL(16)
mark_inside(const __grid_constant__ Solid solid, const __grid_constant__ Voxels voxels, u32* labels) {
  u32* const row = labels + u64(blockIdx.x) * voxels.width;
  const Vec start = voxels.centre(0, blockIdx.x % voxels.height, blockIdx.x / voxels.height);
  solid.for_each_crossing(start, [&](Crossing crossing) {
    const u32 first_past = __double2uint_ru(crossing.distance / voxels.side + crossing.sign * SIDE_ROUNDING);
    if (first_past < voxels.width) atomicSub(row + first_past, crossing.sign);
  });
  __syncthreads();

  i32 before = 0;
  for (u64 first = 0; first < voxels.width; first += WARP_LANES) {
    const u64 x = first + lane_index();
    i32 winding = x < voxels.width ? __ldcg(row + x) : 0;
    for (u32 distance = 1; distance < WARP_LANES; distance *= 2) {
      const i32 earlier = __shfl_up_sync(ALL_LANES, winding, distance);
      if (lane_index() >= distance) winding += earlier;
    }
    if (x < voxels.width) row[x] = before + winding > 0;
    before += __shfl_sync(ALL_LANES, winding, WARP_LANES - 1);
  }
}

// The search of a tile's voxels for their nearest sites, in one image of the tree at a time.
struct Tile {
  const Sites& sites;
  // Of this lane's voxels, which differ only in z: their places beside the tree, and the least power
  // distance so far with the first site that has it. One that is not inside keeps minus infinity.
  double x, y, z[TILE_Z], least[TILE_Z];
  u32 first[TILE_Z];
  // Around those that are inside, and the greatest of their distances.
  Bounds bounds;
  double worst = CUDART_INF;

  __device__ double reach() const {
    const double farthest = worst + sites.heaviest + TOLERANCE * fabs(sites.heaviest);
    const double distance = length(bounds.high - bounds.low) / 2 + sqrt(farthest);
    return distance * distance * (1 + TOLERANCE);
  }

  __device__ bool may_win(const Bounds& box, double weight) const {
    const Vec gap = max(max(box.low - bounds.high, bounds.low - box.high), Vec{});
    return squared(gap) * (1 - TOLERANCE) - weight <= worst;
  }

  __device__ bool wants(const Bounds& node) const { return may_win(node, sites.heaviest_under(node)); }

  __device__ bool visit_leaf(u32 leaf) {
    const Site* own = sites.tree.item_of_lane(leaf);
    const bool wanted = own && may_win({own->position, own->position}, own->weight);
    u32 lanes = __ballot_sync(ALL_LANES, wanted);
    if (!lanes) return true;
    for (; lanes; lanes &= lanes - 1) offer(leaf * WARP_LANES + lowest_bit(lanes));
    double greatest = least[0];
    for (const double distance : least) greatest = distance > greatest ? distance : greatest;
    worst = from_lane(warp_reduce(greatest, [](double a, double b) { return a > b ? a : b; }), 0);
    return true;
  }

  // It rounds as the CPU does, so that ties fall alike.
  __device__ void offer(u32 rank) {
    const Site site = sites.tree.items[rank];
    const u32 index = sites.indices[rank];
    const auto square = [](double step) { return step * step; };
    const double in_plane = square(x - site.position.x) + square(y - site.position.y);
#pragma unroll
    for (u32 layer = 0; layer < TILE_Z; ++layer) {
      const double power = in_plane + square(z[layer] - site.position.z) - site.weight;
      if (power < least[layer] || (power == least[layer] && index < first[layer]))
        least[layer] = power, first[layer] = index;
    }
  }
};

// A warp a tile. In a box the labels start as zeros; else those inside are marked.
WARP_KERNEL(16)
name_voxels(const __grid_constant__ Sites sites, const __grid_constant__ Voxels voxels, u32 is_box,
            u32* labels) {
  const u32 columns = ceil_div(voxels.width, TILE_X), rows = ceil_div(voxels.height, TILE_Y);
  const u32 x = blockIdx.x % columns * TILE_X + lane_index() % TILE_X;
  const u32 y = blockIdx.x / columns % rows * TILE_Y + lane_index() / TILE_X;
  const u32 z = blockIdx.x / columns / rows * TILE_Z;
  const auto label = [&](u32 layer) {
    return labels + (u64(z + layer) * voxels.height + y) * voxels.width + x;
  };

  Tile tile{sites};
  Bounds bounds = Bounds::empty();
#pragma unroll
  for (u32 layer = 0; layer < TILE_Z; ++layer) {
    const Vec centre = voxels.centre(x, y, z + layer);
    const bool exists = x < voxels.width && y < voxels.height && z + layer < voxels.depth;
    const bool is_inside = exists && (is_box ? voxels.is_in_box(centre) : *label(layer) != 0);
    tile.least[layer] = is_inside ? CUDART_INF : -CUDART_INF;
    if (is_inside) bounds = bounds.with(centre);
  }
  if (!__any_sync(ALL_LANES, bounds.low.x <= bounds.high.x)) return;
  bounds = warp_union(bounds);
  bounds = {from_lane(bounds.low, 0), from_lane(bounds.high, 0)};

  const Enclosure& enclosure = sites.enclosure;
  const Vec periods = enclosure.periods(bounds.centre());
  Images images{};
  Image image{};
  do {
    const Vec offset = enclosure.offset(periods + image.steps());
#pragma unroll
    for (u32 layer = 0; layer < TILE_Z; ++layer) {
      const Vec point = voxels.centre(x, y, z + layer) - offset;
      tile.x = point.x, tile.y = point.y, tile.z[layer] = point.z;
    }
    tile.bounds = bounds.relative_to(offset);
    sites.tree.search_around(tile.bounds.centre(), tile);
    if (image.bytes == 0 && sites.is_periodic)
      images = enclosure.images_near(tile.bounds.centre(), sqrt(tile.reach()),
                                     length(bounds.high - bounds.low) / 2);
  } while (images.advance(image));

#pragma unroll
  for (u32 layer = 0; layer < TILE_Z; ++layer) {
    if (tile.least[layer] > -CUDART_INF) *label(layer) = tile.first[layer] + 1;
  }
}
