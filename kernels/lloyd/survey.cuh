// Counts a cell's faces and lists its walls, as in survey.rs and cpu/census.rs. A lane takes a face.
#pragma once

#include "lloyd/cell.cuh"
#include "lloyd/polygon.cuh"
#include "lloyd/walls.cuh"

// An edge under this share of its cell's radius comes of rounding. So does a wall with only this share of
// its area in the solid.
constexpr double FACE_ROUNDING = 1e-7;

// A mesh's surface only touches a cell if its area there is under this many squared radii.
constexpr double TOUCH = 1e-11;

// A half-edge of each face of a finished cell. The list takes the memory that only cuts need.
struct Faces {
  u32* starts;
  u32 count = 0;

  __device__ explicit Faces(const Polyhedron<true>& shape) : starts(shape.removed) {
    in_turns(3 * shape.slots, [&](u32 item) {
      const u32 half_edge = edge_of(item / 3, item % 3);
      const bool is_start = shape.is_vertex(item / 3) && shape.first_in_face(half_edge) == half_edge;
      const u32 face = take_number(is_start, count);
      if (is_start && face < shape.capacity) starts[face] = half_edge;
    });
    __syncwarp();
  }

  // A polyhedron has about half as many faces as vertices, and only so many have room.
  __device__ bool overflow(const Polyhedron<true>& shape) const { return count > shape.capacity / 2; }
};

enum class Detail : u32 { NONE, FACES, WALLS, COUPLINGS };

// `SurveyRef` in gpu/kernels.rs.
struct Survey {
  // In the order of the input. They start as zeros.
  Census* censuses;
  // If more are asked for than there is room for, the host starts again.
  Wall* walls;
  u64* walls_asked_for;
  u64 wall_room;
  double least_area;
  Detail detail;

  // `inside` is what the solid left of each face, or null, and `surface` the area of its surface in the cell.
  // Returns this lane's share of the area on the enclosure's sides.
  __device__ double take(const Cell& cell, const Faces& faces, const double* inside, double surface) const {
    Census census{};
    if (detail >= Detail::WALLS) {
      if (lane_index() == 0) census.first_wall = atomicAdd(walls_asked_for, u64(faces.count));
      census.first_wall = __shfl_sync(ALL_LANES, census.first_wall, 0);
    }
    double total = 0, on_sides = 0;
    in_turns(faces.count, [&](u32 face) {
      // A lane past the end repeats the last face, and gives it no area.
      const u32 own = min(face, faces.count - 1);
      const Name name = cell.shape.name_of(faces.starts[own]);
      const Polygon whole = measure_face(cell.shape, faces.starts[own], FACE_ROUNDING * cell.radius);
      const double area = face != own ? 0 : inside ? inside[own] : whole.area;
      const bool counts = whole.edges >= 3 && area > FACE_ROUNDING * whole.area && area >= least_area;
      total += area, on_sides += name.is_side() ? area : 0;
#pragma unroll
      for (u32 kind = 0; kind < FACE_KINDS; ++kind)
        take_number(counts && min(whole.edges - 3, FACE_KINDS - 1) == kind, census.index[kind]);
      if (detail >= Detail::WALLS) list(cell, name, area, counts, census);
    });

    if (detail != Detail::NONE) {
      census.surface_area = warp_sum(total) + surface;
      census.is_cut = surface > TOUCH * cell.radius * cell.radius;
      if (lane_index() == 0) censuses[cell.sites.indices[cell.rank]] = census;
    }
    return on_sides;
  }

 private:
  __device__ void list(const Cell& cell, Name name, double area, bool counts, Census& census) const {
    const bool couples = detail == Detail::COUPLINGS;
    const bool is_listed = !name.is_side() && (couples ? name.rank != cell.rank && area > 0 : counts);
    const u64 place = census.first_wall + take_number(is_listed, census.wall_count);
    if (!is_listed || place >= wall_room) return;
    const double size = couples ? area * rsqrt(squared(cell.bisector(name).normal) + DBL_MIN) / 2 : area;
    walls[place] = {cell.sites.indices[name.rank], name.image.bytes, size};
  }
};
