// The part of a convex cell that lies in the solid, as in cpu/clip.rs. Each lane sums its own part.
#pragma once

#include "lloyd/integrals.cuh"
#include "lloyd/solid.cuh"
#include "lloyd/survey.cuh"

// The part of a cell in one tet or shadow.
using Piece = Polyhedron<false>;

// Calls `visit(corners)` with this lane's share of the simplices from one vertex to the faces' fans.
template <typename Visit>
__device__ void for_each_simplex(const Piece& shape, Visit visit) {
  const Vec apex = shape.first_vertex();
  shape.for_each_triangle([&](Vec a, Vec b, Vec c) {
    const Vec corners[4] = {apex, a, b, c};
    visit(corners);
  });
}

__device__ inline double volume_of(const Vec (&corners)[4]) {
  return dot(normal_of(corners[0], corners[1], corners[2]), corners[3] - corners[0]) * (1.0 / 6);
}

// This lane's share. Most cells come here, so it is `Integrals::add_simplex` with a density of 1 and a
// corner at 0, and with the constant factors left to the end.
template <typename Shape>
__device__ Integrals integrate_about(const Shape& shape, Vec apex) {
  double volume = 0, energy = 0;
  Vec moment{};
  shape.for_each_triangle([&](Vec a, Vec b, Vec c) {
    a = a - apex, b = b - apex, c = c - apex;
    const double determinant = dot(cross(a, b), c);
    const Vec sum = a + b + c;
    volume += determinant;
    moment = moment + sum * determinant;
    energy = fma(squared(sum) + squared(a) + squared(b) + squared(c), determinant, energy);
  });
  volume *= 1.0 / 6;
  return Integrals{volume, volume, moment * (1.0 / 24), energy * (1.0 / 120)}.about(apex * -1);
}

template <bool NAMED>
__device__ Integrals integrate_whole(const Polyhedron<NAMED>& shape) {
  return integrate_about(shape, shape.first_vertex());
}

template <typename AnyCell>
__device__ Bounds bounds_of(const AnyCell& cell) {
  Bounds bounds = Bounds::empty();
  cell.shape.for_each_vertex([&](Vec vertex) { bounds = bounds.with(vertex); });
  return warp_union(bounds).grown(CLEARANCE * cell.radius);
}

// A cell's box and walls, which find the tets or triangles that it may meet.
struct Outline {
  // Half a plane and half an area, rounded up: see `Faces::overflow`.
  static constexpr u32 SLOT_DOUBLES = 3;

  const Cell& cell;
  const Faces& faces;
  Bounds bounds;
  // One for each face; a side of the enclosure has one that holds everything.
  Plane* walls;
  // The area of each face in the solid so far.
  double* inside;

  __device__ Outline(const Cell& cell, const Faces& faces, double* memory)
      : cell(cell),
        faces(faces),
        bounds(bounds_of(cell)),
        walls(reinterpret_cast<Plane*>(memory)),
        inside(reinterpret_cast<double*>(walls + cell.shape.capacity / 2)) {
    in_turns(faces.count, [&](u32 face) {
      if (face >= faces.count) return;
      const Name name = cell.shape.name_of(faces.starts[face]);
      walls[face] = name.is_side() ? Plane{{}, 1} : cell.bisector(name);
      inside[face] = 0;
    });
    __syncwarp();
  }

  // The height within which a wall touches.
  __device__ double clearance(u32 wall) const {
    return walls[wall].slack(cell.radius * (CLEARANCE / TOLERANCE));
  }

  // Adds `area(a, b, c)` of each face's triangles to what is inside of it.
  template <typename Area>
  __device__ void add_to_faces(Area area) const {
    in_turns(faces.count, [&](u32 face) {
      if (face >= faces.count) return;
      cell.shape.for_each_triangle_of(faces.starts[face],
                                      [&](Vec a, Vec b, Vec c) { inside[face] += area(a, b, c); });
    });
    __syncwarp();
  }

  __device__ bool may_meet(const Bounds& absolute) const {
    const Bounds box = absolute.relative_to(cell.origin);
    bool meets = box.overlaps(bounds);
    for (u32 wall = 0; wall < faces.count && meets; ++wall)
      meets = walls[wall].least_height(box) <= clearance(wall);
    return meets;
  }

  // MISSED if a tet or a triangle is wholly inside the cell, and LEFT_NOTHING if it is beyond one wall.
  template <u32 CORNERS>
  __device__ Cut cut(const Vec (&absolute)[CORNERS]) const {
    Vec corners[CORNERS];
    Bounds box = Bounds::empty();
    for (u32 corner = 0; corner < CORNERS; ++corner)
      corners[corner] = absolute[corner] - cell.origin, box = box.with(corners[corner]);
    if (!box.overlaps(bounds)) return Cut::LEFT_NOTHING;
    Cut outcome = Cut::MISSED;
    for (u32 wall = 0; wall < faces.count; ++wall) {
      const double margin = clearance(wall);
      bool all_above = true, all_below = true;
      for (const Vec& corner : corners)
        all_above &= walls[wall].height(corner) > margin, all_below &= walls[wall].height(corner) < -margin;
      if (all_above) return Cut::LEFT_NOTHING;
      if (!all_below) outcome = Cut::TRIMMED;
    }
    return outcome;
  }
};

__device__ inline void add_tet(Integrals& sums, const Tet& tet, Vec origin) {
  const Vec* at = tet.corners;
  sums.add_simplex(tet.volume(), {at[0] - origin, at[1] - origin, at[2] - origin, at[3] - origin},
                   tet.densities);
  for (u32 faces = tet.surface_faces; faces; faces &= faces - 1) {
    sums.boundary_area += length(tet.plane(lowest_bit(faces), Vec{}).normal) / 2;
  }
}

__device__ inline Plane from_lane(const Plane& plane, u32 lane) {
  return {from_lane(plane.normal, lane), from_lane(plane.offset, lane)};
}

// Makes `piece` the cell's part below the planes of the first four lanes. TRIMMED if there is one, and it
// fits.
__device__ inline Cut cut_piece(const Cell& cell, const Plane& own_side, Piece& piece) {
  piece.copy_from(cell.shape);
#pragma unroll 1
  for (u32 side = 0; side < 4; ++side) {
    const Plane plane = from_lane(own_side, side);
    const Cut cut = piece.cut(plane, plane.slack(cell.radius));
    if (cut == Cut::LEFT_NOTHING || cut == Cut::OVERFLOWED) return cut;
  }
  return Cut::TRIMMED;
}

// This lane's share of a piece's area in one of its planes. A wall can lie in it too, so the corners decide.
__device__ inline double area_on(const Piece& piece, const Plane& plane, double radius) {
  const auto is_on_plane = [&](Vec corner) { return plane.height(corner) >= -plane.slack(radius); };
  double area = 0;
  piece.for_each_triangle([&](Vec a, Vec b, Vec c) {
    if (is_on_plane(a) && is_on_plane(b) && is_on_plane(c)) area += length(normal_of(a, b, c)) / 2;
  });
  return area;
}

// The whole warp cuts the cell with one tet. False if the piece is too large for its memory.
__device__ inline bool add_piece(Integrals& sums, const Cell& cell, const Tet& tet, Piece& piece) {
  const Plane own_side = tet.plane(lane_index() % 4, cell.origin);
  if (const Cut cut = cut_piece(cell, own_side, piece); cut != Cut::TRIMMED) return cut == Cut::LEFT_NOTHING;

  const Density density = tet.density(cell.origin);
  for_each_simplex(piece, [&](const Vec(&corners)[4]) {
    sums.add_simplex(volume_of(corners), corners,
                     {density(corners[0]), density(corners[1]), density(corners[2]), density(corners[3])});
  });

  for (u32 faces = tet.surface_faces; faces; faces &= faces - 1)
    sums.boundary_area += area_on(piece, from_lane(own_side, lowest_bit(faces)), cell.radius);
  return true;
}

// Adds the cell's part in every `shares`-th leaf of tets. A lane sorts out one tet of a leaf, and adds it
// if it lies wholly in the cell. False if some memory was too small.
__device__ inline bool add_tets(Integrals& sums, const Solid& solid, const Outline& outline, Piece& piece,
                                u32 share, u32 shares, bool is_surveyed) {
  const Cell& cell = outline.cell;
  const auto add_leaf = [&](u32 leaf) {
    if (leaf % shares != share) return true;
    Cut cut = Cut::LEFT_NOTHING;
    if (const Tet* tet = solid.tets.item_of_lane(leaf)) {
      cut = outline.cut(tet->corners);
      if (cut == Cut::MISSED) add_tet(sums, *tet, cell.origin);
    }
    for (u32 lanes = __ballot_sync(ALL_LANES, cut == Cut::TRIMMED); lanes; lanes &= lanes - 1) {
      const Tet& tet = solid.tets.items[leaf * WARP_LANES + lowest_bit(lanes)];
      if (!add_piece(sums, cell, tet, piece)) return false;
      if (!is_surveyed) continue;
      const auto side = [&](u32 face) { return tet.plane(face, cell.origin); };
      outline.add_to_faces([&](Vec a, Vec b, Vec c) {
        return area_below(a, b, c, side, {0, tet.surface_faces}, cell.radius);
      });
    }
    return true;
  };
  return solid.tets.for_each_leaf([&](const Bounds& box) { return outline.may_meet(box); }, add_leaf);
}
