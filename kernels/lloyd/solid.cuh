// A box, a closed surface or a tet mesh, as in solid/. A warp asks about one point together.
#pragma once

#include "lloyd/tree.cuh"

// A cell counts as touching a tet or the surface within this share of its radius, far beyond any rounding.
constexpr double CLEARANCE = 1e-9;

enum class Body : u32 { TETS, BOX, SURFACE };

// The exact sign of the cross product along x. If that is 0, the origin counts as a little to one side, the
// same for all edges, so that a line through an edge or a vertex crosses just one triangle.
__device__ inline i32 side_of(Vec a, Vec b) {
  const double left = a.y * b.z, right = a.z * b.y;
  double value = left - right;
  if (value == 0) value = fma(a.y, b.z, -left) - fma(a.z, b.y, -right);
  if (value == 0) value = a.z - b.z;
  if (value == 0) value = b.y - a.y;
  return (value > 0) - (value < 0);
}

// Where a line along x crosses a triangle.
struct Crossing {
  // 1 if it leaves the solid there, -1 if it enters, and 0 if it misses.
  i32 sign;
  double distance;

  __device__ Crossing(const Triangle& triangle, Vec point) {
    const Vec a = triangle.corners[0] - point, b = triangle.corners[1] - point,
              c = triangle.corners[2] - point;
    sign = side_of(a, b);
    if (side_of(b, c) != sign || side_of(c, a) != sign) sign = 0;
    const auto share = [](Vec from, Vec to) { return fabs(cross(from, to).x) + DBL_MIN; };
    const Vec shares{share(b, c), share(c, a), share(a, b)};
    distance = dot(shares * reciprocal(shares.x + shares.y + shares.z), {a.x, b.x, c.x});
  }
};

// `SolidRef` in gpu/kernels.rs.
struct Solid {
  Tree<Tet> tets;
  Tree<Triangle> surface;
  Bounds bounds;
  Body body;

  // Calls `visit(crossing)` for this lane's share of the places where the line along x crosses the surface.
  template <typename Visit>
  __device__ void for_each_crossing(Vec point, Visit visit) const {
    const auto meets = [&](const Bounds& box) {
      return box.low.y <= point.y && point.y <= box.high.y && box.low.z <= point.z && point.z <= box.high.z;
    };
    surface.for_each_leaf(meets, [&](u32 leaf) {
      if (const Triangle* triangle = surface.item_of_lane(leaf)) {
        if (const Crossing crossing(*triangle, point); crossing.sign != 0) visit(crossing);
      }
      return true;
    });
  }

  // How often the surface wraps a point: 1 inside the solid and 0 outside.
  __device__ i32 winding(Vec point) const {
    i32 winding = 0;
    for_each_crossing(point,
                      [&](Crossing crossing) { winding += crossing.distance > 0 ? crossing.sign : 0; });
    return __shfl_sync(ALL_LANES, warp_sum(winding), 0);
  }

  // Whether the point at `origin + offset` is inside. One on a tet's face is.
  __device__ bool contains(Vec origin, Vec offset) const {
    if (body == Body::SURFACE) return winding(origin + offset) > 0;
    const Bounds around = Bounds{offset, offset}.grown(TOLERANCE * bounds.size());
    return !tets.for_each_leaf([&](const Bounds& box) { return box.relative_to(origin).overlaps(around); },
                               [&](u32 leaf) {
                                 const Tet* tet = tets.item_of_lane(leaf);
                                 return !__any_sync(ALL_LANES, tet && tet->contains(origin, offset));
                               });
  }

  // Whether a box, in coordinates from `origin`, is clear of the surface and inside it.
  __device__ bool encloses(Vec origin, const Bounds& box) const {
    const auto meets = [&](const Bounds& other) { return other.relative_to(origin).overlaps(box); };
    const bool is_clear = surface.for_each_leaf(meets, [&](u32 leaf) {
      const Triangle* triangle = surface.item_of_lane(leaf);
      return !__any_sync(ALL_LANES, triangle && meets(triangle->bounds()));
    });
    return is_clear && contains(origin, box.centre());
  }

  // Whether it encloses all that lies within a distance of a box.
  __device__ bool encloses_around(const Bounds& box, double distance) const {
    return encloses(box.low, box.relative_to(box.low).grown(distance * (1 + CLEARANCE)));
  }
};
