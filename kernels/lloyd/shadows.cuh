// The part of a convex cell that lies inside a closed surface, as in cpu/shadows.rs: the whole cell or
// nothing, as a point in it is, plus or minus each triangle's shadow from there. Each lane sums its own part.
#pragma once

#include "lloyd/clip.cuh"

// A triangle that is narrower than this share of its length has no plane to speak of.
constexpr double FLATNESS = 1e-14;

// The weights are uneven, so that no symmetry puts it on the surface.
__device__ inline Vec viewpoint_in(const Polyhedron<true>& shape) {
  Vec sum{};
  double total = 0;
  in_turns(shape.slots, [&](u32 slot) {
    const double weight = reciprocal(slot + CUDART_PI);
    if (shape.is_vertex(slot)) sum = sum + shape.position(slot) * weight, total += weight;
  });
  return from_lane(warp_sum(sum), 0) * reciprocal(from_lane(warp_sum(total), 0));
}

struct Shadows {
  const Outline& outline;
  Piece& piece;
  Integrals& sums;
  bool is_surveyed;
  // From the cell's origin.
  Vec viewpoint = viewpoint_in(outline.cell.shape);

  // Adds the cell's part for every `shares`-th leaf of triangles. False if some memory was too small.
  __device__ bool add(const Solid& solid, u32 share, u32 shares) {
    const Cell& cell = outline.cell;
    if (const i32 winding = share == 0 ? solid.winding(cell.origin + viewpoint) : 0; winding != 0) {
      sums = integrate_whole(cell.shape).times(winding);
      if (is_surveyed)
        outline.add_to_faces([&](Vec a, Vec b, Vec c) { return winding * length(normal_of(a, b, c)) / 2; });
    }
    const auto add_leaf = [&](u32 leaf) {
      if (leaf % shares != share) return true;
      const Triangle* own = solid.surface.item_of_lane(leaf);
      const Cut cut = own && has_plane(*own) ? outline.cut(own->corners) : Cut::LEFT_NOTHING;
      const u32 whole = __ballot_sync(ALL_LANES, cut == Cut::MISSED);
      for (u32 lanes = __ballot_sync(ALL_LANES, cut != Cut::LEFT_NOTHING); lanes; lanes &= lanes - 1) {
        const u32 lane = lowest_bit(lanes);
        if (!add_triangle(solid.surface.items[leaf * WARP_LANES + lane], whole >> lane & 1)) return false;
      }
      return true;
    };
    return solid.surface.for_each_leaf([&](const Bounds& box) { return outline.may_meet(box); }, add_leaf);
  }

 private:
  __device__ static bool has_plane(const Triangle& triangle) {
    const Vec a = triangle.corners[0], b = triangle.corners[1], c = triangle.corners[2];
    return length(normal_of(a, b, c)) > FLATNESS * (squared(b - a) + squared(c - b) + squared(a - c));
  }

  // Side 0 of a prism or a shadow is the triangle's own plane, and the others go through its edges.
  template <typename Beside>
  __device__ Plane side_of(const Triangle& triangle, u32 side, Vec first, Beside beside) const {
    const u32 edge = side == 0 ? 0 : side - 1;
    const Vec corner = triangle.corners[edge] - outline.cell.origin;
    const Vec along = triangle.corners[edge == 2 ? 0 : edge + 1] - triangle.corners[edge];
    const Vec normal = side == 0 ? first : beside(corner, along);
    return {normal, dot(normal, corner)};
  }

  __device__ bool add_triangle(const Triangle& triangle, bool is_whole) {
    const Cell& cell = outline.cell;
    const Vec up = normal_of(triangle.corners[0], triangle.corners[1], triangle.corners[2]);

    // What the cell has of the triangle is a face of the prism behind it. Its own plane cuts last, so that a
    // wall which nearly lies in it is judged here, and not far away.
    const auto prism = [&](u32 side) {
      return side_of(triangle, side, up, [&](Vec, Vec along) { return cross(along, up); });
    };
    double in_cell = lane_index() == 0 ? length(up) / 2 : 0;
    if (!is_whole) {
      const Cut cut = cut_piece(cell, prism((lane_index() + 1) % 4), piece);
      if (cut != Cut::TRIMMED) return cut == Cut::LEFT_NOTHING;
      in_cell = area_on(piece, prism(0), cell.radius);
      if (!__any_sync(ALL_LANES, in_cell > 0)) return true;
    }
    sums.boundary_area += in_cell;

    const double sign = copysign(1.0, prism(0).height(viewpoint));
    const auto shadow = [&](u32 side) {
      const auto beside = [&](Vec corner, Vec along) { return cross(corner - viewpoint, along) * sign; };
      return side_of(triangle, side, up * sign, beside);
    };
    const Cut cut = cut_piece(cell, shadow(lane_index() % 4), piece);
    if (cut == Cut::TRIMMED) sums = sums.plus(integrate_whole(piece).times(sign));
    if (is_surveyed) {
      // A wall that lies in the surface is no wall, on whichever side the cell is.
      const Flush flush{sign < 0, sign > 0};
      outline.add_to_faces(
          [&](Vec a, Vec b, Vec c) { return sign * area_below(a, b, c, shadow, flush, cell.radius); });
    }
    return cut != Cut::OVERFLOWED;
  }
};
