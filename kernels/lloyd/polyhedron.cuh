// A convex polyhedron that a warp cuts together, as in cpu/polyhedron.rs.
//
// Each vertex has three edges. Half-edge 4 v + k leaves vertex v, and a face's next half-edge is the
// one after the twin's; 4 v + 3 is unused, which spares a division. A vacant slot's x is NaN, which is
// on neither side of any plane.
#pragma once

#include "lloyd/enclosure.cuh"
#include "lloyd/warp.cuh"

// What made a face: for a wall, an image of the site of this rank.
struct alignas(8) Name {
  u32 rank;
  Image image;

  // A side of the enclosure.
  __device__ static Name side() { return {~0u, {}}; }

  __device__ bool is_side() const { return rank == ~0u; }
};

enum class Cut { MISSED, TRIMMED, LEFT_NOTHING, OVERFLOWED };

__device__ inline u32 edge_of(u32 vertex, u32 edge) { return 4 * vertex + edge; }

__device__ inline u32 start_of(u32 half_edge) { return half_edge / 4; }

__device__ inline u32 after(u32 half_edge) { return half_edge & 2 ? half_edge - 2 : half_edge + 1; }

// The arrays are the warp's; every lane has the same copy of the counts. With NAMED, each face keeps the
// name of the plane that made it.
template <bool NAMED>
struct Polyhedron {
  static constexpr u32 SLOT_DOUBLES = NAMED ? 9 : 6;

  double *x, *y, *z;
  // A stack of the vacant slots, and the vertices that the current cut removes.
  u32 *vacant, *removed;
  u32* twins;
  // Three a slot.
  Name* names;
  u32 capacity, slots = 0, vacancies = 0;

  __device__ Polyhedron(double* memory, u32 capacity)
      : x(memory),
        y(x + capacity),
        z(y + capacity),
        vacant(reinterpret_cast<u32*>(z + capacity)),
        removed(vacant + capacity),
        twins(removed + capacity),
        names(reinterpret_cast<Name*>(twins + 4 * capacity)),
        capacity(capacity) {}

  __device__ Vec position(u32 vertex) const { return {x[vertex], y[vertex], z[vertex]}; }

  __device__ void place(u32 vertex, Vec position) {
    x[vertex] = position.x, y[vertex] = position.y, z[vertex] = position.z;
  }

  __device__ Name& name_of(u32 half_edge) const { return names[half_edge - start_of(half_edge)]; }

  __device__ bool is_vertex(u32 slot) const { return slot < slots && !isnan(x[slot]); }

  __device__ Vec first_vertex() const {
    u32 first = 0, lanes;
    while (!(lanes = __ballot_sync(ALL_LANES, is_vertex(first + lane_index())))) first += WARP_LANES;
    return position(first + lowest_bit(lanes));
  }

  // Calls `visit(position)` for this lane's share of the vertices.
  template <typename Visit>
  __device__ void for_each_vertex(Visit visit) const {
    in_turns(slots, [&](u32 slot) {
      if (is_vertex(slot)) visit(position(slot));
    });
  }

  // Whether a plane would cut. Unlike the rest, each lane may ask about a plane of its own.
  __device__ bool rises_above(const Plane& plane, double slack) const {
    bool rises = false;
#pragma unroll 4
    for (u32 slot = 0; slot < slots; ++slot) rises |= plane.height(position(slot)) > slack;
    return rises;
  }

  // Makes it the start of the cell of the site of this rank.
  __device__ void reset_to(const Enclosure& enclosure, Vec origin, u32 rank) {
    const u32 corner = start_of(lane_index()), edge = lane_index() % 4;
    slots = 8, vacancies = 0;
    if (edge < 3) {
      // A corner's bits choose its sides. The edges' order alternates, so that all faces turn one way.
      const u32 mirrored_edge = (3 - edge) % 3, axis = __popc(corner) % 2 ? mirrored_edge : edge;
      twins[lane_index()] = edge_of(corner ^ 1 << axis, mirrored_edge);
      if (NAMED) {
        const u32 slab = (axis + 1 + __popc(corner) % 2) % 3;
        const Name own_image{rank, Image::along(slab, corner >> slab & 1 ? 1 : -1)};
        name_of(lane_index()) = enclosure.slabs[slab].is_periodic() ? own_image : Name::side();
      }
    } else {
      place(corner, enclosure.corner(origin, corner));
    }
    __syncwarp();
  }

  __device__ void copy_from(const Polyhedron<true>& other) {
    static_assert(!NAMED);
    __syncwarp();
    slots = other.slots, vacancies = other.vacancies;
    in_turns(slots, [&](u32 slot) {
      if (slot >= slots) return;
      place(slot, other.position(slot));
      if (slot < vacancies) vacant[slot] = other.vacant[slot];
      for (u32 edge = 0; edge < 3; ++edge) twins[edge_of(slot, edge)] = other.twins[edge_of(slot, edge)];
    });
    __syncwarp();
  }

  // Keeps what is below the plane. A vertex within `slack` is on it.
  __device__ Cut cut(const Plane& plane, double slack, Name name = Name::side()) {
    u32 removed_count = 0, below = 0;
    in_turns(slots, [&](u32 slot) {
      const double height = slot < slots ? plane.height(position(slot)) : 0;
      const u32 number = take_number(height > slack, removed_count);
      if (height > slack) removed[number] = slot;
      below |= __ballot_sync(ALL_LANES, height < -slack);
    });
    if (removed_count == 0) return Cut::MISSED;
    if (!below) return Cut::LEFT_NOTHING;
    __syncwarp();
    if (!split_edges(plane, slack, name, removed_count)) return Cut::OVERFLOWED;
    close_faces(removed_count);
    return Cut::TRIMMED;
  }

  // Calls `visit(a, b, c)` for this lane's share of the triangles of a fan over each face.
  template <typename Visit>
  __device__ void for_each_triangle(Visit visit) const {
    in_turns(3 * slots, [&](u32 item) {
      if (!is_vertex(item / 3)) return;
      const u32 half_edge = edge_of(item / 3, item % 3);
      const u32 first = first_in_face(half_edge), end = twins[half_edge];
      if (half_edge != first && after(end) != first)
        visit(position(start_of(first)), position(start_of(half_edge)), position(start_of(end)));
    });
  }

  // Calls `visit(a, b, c)` for the triangles of a fan over the face of a half-edge, which is the lane's own.
  template <typename Visit>
  __device__ void for_each_triangle_of(u32 start, Visit visit) const {
    u32 half_edge = after(twins[start]);
    for (u32 next = after(twins[half_edge]); next != start; half_edge = next, next = after(twins[next]))
      visit(position(start_of(start)), position(start_of(half_edge)), position(start_of(next)));
  }

  __device__ u32 first_in_face(u32 half_edge) const {
    u32 first = half_edge;
    for (u32 next = after(twins[half_edge]); next != half_edge; next = after(twins[next]))
      first = min(first, next);
    return first;
  }

 private:
  // Marks a removed vertex's half-edge as ending at a new vertex, whose first half-edge is in the other bits.
  static constexpr u32 CUT_EDGE = 1u << 31;

  // Makes a vertex on each edge that leaves the removed ones, in a slot that was vacant before. Its
  // half-edge 0 leads to the kept end. False if the slots run out.
  __device__ bool split_edges(const Plane& plane, double slack, Name name, u32 removed_count) {
    const u32 room = vacancies + (capacity - slots);
    u32 created = 0;
    in_turns(4 * removed_count, [&](u32 item) {
      const bool is_edge = item < 4 * removed_count && item % 4 < 3;
      const u32 lost = removed[is_edge ? start_of(item) : 0];
      const u32 outer = edge_of(lost, item % 4), inner = is_edge ? twins[outer] : outer;
      const Vec kept = position(start_of(inner));
      const double low = plane.height(kept);
      const u32 number = take_number(low <= slack, created);
      if (!(low <= slack) || number >= room) return;

      const u32 vertex = number < vacancies ? vacant[vacancies - 1 - number] : slots + (number - vacancies);
      const double depth = signbit(low) ? low : 0;
      const double share = depth * reciprocal(depth - plane.height(position(lost)) - DBL_MIN);
      place(vertex, kept + (position(lost) - kept) * share);
      const u32 first = edge_of(vertex, 0);
      twins[first] = inner, twins[inner] = first, twins[outer] = CUT_EDGE | first;
      if (NAMED)
        names[3 * vertex] = name_of(outer), names[3 * vertex + 1] = name_of(inner),
                  names[3 * vertex + 2] = name;
    });
    __syncwarp();
    const u32 reused = min(created, vacancies);
    vacancies -= reused, slots += created - reused;
    return created <= room;
  }

  // Each old face leaves the kept part at one new vertex and comes back at another, and the two are
  // joined. The lane with no half-edge vacates the slot.
  __device__ void close_faces(u32 removed_count) {
    in_turns(4 * removed_count, [&](u32 item) {
      if (item >= 4 * removed_count) return;
      const u32 lost = removed[start_of(item)], outer = edge_of(lost, item % 4);
      if (item % 4 == 3) {
        x[lost] = CUDART_NAN, vacant[vacancies + start_of(item)] = lost;
      } else if (const u32 start = twins[outer]; start & CUT_EDGE) {
        u32 end = outer;
        do end = twins[after(end)];
        while (!(end & CUT_EDGE));
        const u32 leaving = (start ^ CUT_EDGE) + 1, returning = (end ^ CUT_EDGE) + 2;
        twins[leaving] = returning, twins[returning] = leaving;
      }
    });
    __syncwarp();
    vacancies += removed_count;
  }
};
