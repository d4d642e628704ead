// A convex polyhedron that a warp cuts together, as in cpu/polyhedron.rs.
//
// Each vertex has three edges. Half-edge 3 v + k leaves vertex v, and a face's next half-edge is the
// one after the twin's. A vacant slot's x is NaN, which is on neither side of any plane.
#pragma once

#include "lloyd/warp.cuh"

// The face of the box that a cell starts as, and any face that a tet makes.
constexpr u32 NO_WALL = ~0u;

enum class Cut { MISSED, TRIMMED, LEFT_NOTHING, OVERFLOWED };

__device__ inline u32 after(u32 half_edge) { return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1; }

// The arrays are the warp's; every lane has the same copy of the counts.
struct Polyhedron {
  // `SLOT_DOUBLES` in gpu/kernels.rs counts on this.
  static constexpr u32 SLOT_DOUBLES = 7;

  double *x, *y, *z;
  u32 *twins, *faces;
  // A stack of the vacant slots, and the vertices that the current cut removes.
  u32 *vacant, *removed;
  u32 capacity, slots = 0, vacancies = 0;

  __device__ Polyhedron(double* memory, u32 capacity)
      : x(memory),
        y(x + capacity),
        z(y + capacity),
        twins(reinterpret_cast<u32*>(z + capacity)),
        faces(twins + 3 * capacity),
        vacant(faces + 3 * capacity),
        removed(vacant + capacity),
        capacity(capacity) {}

  __device__ Vec position(u32 vertex) const { return {x[vertex], y[vertex], z[vertex]}; }

  __device__ void place(u32 vertex, Vec position) {
    x[vertex] = position.x, y[vertex] = position.y, z[vertex] = position.z;
  }

  __device__ bool is_vertex(u32 slot) const { return slot < slots && !isnan(x[slot]); }

  __device__ Vec first_vertex() const {
    u32 slot = lane_index();
    while (slot < slots && !is_vertex(slot)) slot += WARP_LANES;
    return position(warp_min(slot));
  }

  // Calls `visit(position)` for this lane's share of the vertices.
  template <typename Visit>
  __device__ void for_each_vertex(Visit visit) const {
#pragma unroll 1
    for (u32 slot = lane_index(); slot < slots; slot += WARP_LANES) {
      if (is_vertex(slot)) visit(position(slot));
    }
  }

  // Whether a plane would cut. Unlike the rest, each lane may ask about a plane of its own.
  __device__ bool rises_above(const Plane& plane, double slack) const {
    bool rises = false;
#pragma unroll 4
    for (u32 slot = 0; slot < slots; ++slot) rises |= plane.height(position(slot)) > slack;
    return rises;
  }

  __device__ void reset_to(const Bounds& box) {
    const u32 corner = lane_index() / 3, edge = lane_index() % 3;
    slots = 8, vacancies = 0;
    if (corner < slots) {
      // A corner's bits choose its sides. The edges' order alternates, so that all faces turn one way.
      const u32 mirrored_edge = (3 - edge) % 3, axis = __popc(corner) % 2 ? mirrored_edge : edge;
      twins[lane_index()] = 3 * (corner ^ 1 << axis) + mirrored_edge;
      faces[lane_index()] = NO_WALL;
      const auto &low = box.low, &high = box.high;
      if (edge == 0)
        place(corner,
              {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z});
    }
    __syncwarp();
  }

  __device__ void copy_from(const Polyhedron& other) {
    __syncwarp();
    slots = other.slots, vacancies = other.vacancies;
    for (u32 slot = lane_index(); slot < slots; slot += WARP_LANES) {
      place(slot, other.position(slot));
      if (slot < vacancies) vacant[slot] = other.vacant[slot];
      for (u32 half_edge = 3 * slot; half_edge < 3 * slot + 3; ++half_edge)
        twins[half_edge] = other.twins[half_edge];
    }
    __syncwarp();
  }

  // Keeps what is below the plane. A vertex within `slack` is on it. With NAMED, the new face gets `name`.
  template <bool NAMED>
  __device__ Cut cut(const Plane& plane, double slack, u32 name) {
    u32 removed_count = 0;
    bool any_below = false;
#pragma unroll 1
    for (u32 slot = lane_index(); slot - lane_index() < slots; slot += WARP_LANES) {
      const double height = slot < slots ? plane.height(position(slot)) : 0;
      const u32 number = take_number(height > slack, removed_count);
      if (height > slack) removed[number] = slot;
      any_below |= height < -slack;
    }
    if (removed_count == 0) return Cut::MISSED;
    if (!__any_sync(ALL_LANES, any_below)) return Cut::LEFT_NOTHING;
    __syncwarp();
    return remove<NAMED>(plane, slack, name, removed_count) ? Cut::TRIMMED : Cut::OVERFLOWED;
  }

  // Calls `visit(half_edge, first)` for this lane's share of the half-edges. `first` is the lowest in its
  // face.
  template <typename Visit>
  __device__ void for_each_half_edge(Visit visit) const {
#pragma unroll 1
    for (u32 half_edge = lane_index(); half_edge < 3 * slots; half_edge += WARP_LANES) {
      if (is_vertex(half_edge / 3)) visit(half_edge, first_in_face(half_edge));
    }
  }

  // Calls `visit(a, b, c)` for this lane's share of the triangles of a fan over each face.
  template <typename Visit>
  __device__ void for_each_triangle(Visit visit) const {
    for_each_half_edge([&](u32 half_edge, u32 first) {
      const u32 end = twins[half_edge];
      if (half_edge != first && after(end) != first)
        visit(position(first / 3), position(half_edge / 3), position(end / 3));
    });
  }

  __device__ u32 first_in_face(u32 half_edge) const {
    u32 first = half_edge;
    for (u32 next = after(twins[half_edge]); next != half_edge; next = after(twins[next]))
      first = min(first, next);
    return first;
  }

 private:
  // Marks a removed vertex's half-edge as ending at a new vertex, whose number is in the other bits.
  static constexpr u32 CUT_EDGE = 1u << 31;

  // A lane for each half-edge of the removed vertices. False if the slots run out.
  template <bool NAMED>
  __device__ bool remove(const Plane& plane, double slack, u32 name, u32 removed_count) {
    const auto half_edge_of = [&](u32 item) { return 3 * removed[item / 3] + item % 3; };

    // A new vertex on each cut edge, in a slot that was vacant before. Its half-edge 0 leads to the kept end.
    u32 created = 0;
#pragma unroll 1
    for (u32 item = lane_index(); item - lane_index() < 3 * removed_count; item += WARP_LANES) {
      const bool has_item = item < 3 * removed_count;
      const u32 outer = half_edge_of(has_item ? item : 0), inner = has_item ? twins[outer] : outer;
      const Vec kept = position(inner / 3);
      const double low = plane.height(kept);
      const u32 number = take_number(low <= slack, created);
      if (created > vacancies + (capacity - slots)) return false;
      if (low > slack) continue;

      const u32 vertex = number < vacancies ? vacant[vacancies - 1 - number] : slots + (number - vacancies);
      const Vec lost = position(outer / 3);
      const double depth = low < 0 ? low : 0;
      place(vertex, kept + (lost - kept) * (depth / (depth - plane.height(lost))));
      twins[3 * vertex] = inner, twins[inner] = 3 * vertex, twins[outer] = CUT_EDGE | vertex;
      if (NAMED)
        faces[3 * vertex] = faces[outer], faces[3 * vertex + 1] = faces[inner], faces[3 * vertex + 2] = name;
    }
    __syncwarp();
    const u32 reused = min(created, vacancies);
    vacancies -= reused, slots += created - reused;

    // Each old face leaves the kept part at one new vertex and comes back at another.
#pragma unroll 1
    for (u32 item = lane_index(); item < 3 * removed_count; item += WARP_LANES) {
      const u32 outer = half_edge_of(item), start = twins[outer];
      if (item % 3 == 0) x[outer / 3] = CUDART_NAN, vacant[vacancies + item / 3] = outer / 3;
      if (!(start & CUT_EDGE)) continue;
      u32 end = twins[after(outer)];
      while (!(end & CUT_EDGE)) end = twins[after(end)];
      const u32 leaving = 3 * (start ^ CUT_EDGE) + 1, returning = 3 * (end ^ CUT_EDGE) + 2;
      twins[leaving] = returning, twins[returning] = leaving;
    }
    __syncwarp();
    vacancies += removed_count;
    return true;
  }
};
