// A small convex polyhedron around the origin, which a warp cuts with about half the work of a `Polyhedron`.
// It gives up on whatever is large or odd, and leaves that to the other.
//
// A vertex is its three faces, in their order around it, and a lane keeps two vertices in registers. A table
// gives the vertex in which one face follows another, so the other end of an edge is the one in which they
// follow the other way round, and no cut has to walk around a face.
#pragma once

#include "lloyd/integrals.cuh"

// The half-space of the points whose product with `normal` is at most 1. Up to `limit` they count as on it.
struct alignas(16) Bisector {
  Vec normal;
  double limit;

  Bisector() = default;

  // Halfway to another site, for a shape of this size.
  __device__ Bisector(Vec other, double size)
      : normal(other * (2 * reciprocal(squared(other)))), limit(1 + Plane{normal}.slack(size)) {}

  __device__ bool cuts_off(Vec point) const { return dot(normal, point) > limit; }
};

// A byte for each of its faces, and then one for its slot. It also stands for its edge between the first two.
struct Vertex {
  u32 bytes;

  __device__ u32 face(u32 index) const { return __byte_perm(bytes, 0, 0x4440 + index); }

  __device__ u32 slot() const { return bytes >> 24; }

  // The same, with another edge first.
  __device__ Vertex turned(u32 turns) const {
    return {__byte_perm(bytes, 0, 0x3000 | (0x10210 >> 4 * turns & 0xfff))};
  }
};

// The memory is the warp's; every lane has the same copy of the counts.
class PlainPolyhedron {
 public:
  static constexpr u32 SLOTS = 2 * WARP_LANES, FACES = 40;

  struct Memory {
    // A vacant slot's x is NaN, which no wall cuts off.
    alignas(16) double x[SLOTS], y[SLOTS], z[SLOTS];
    Vertex vertices[SLOTS];
    // What the current cut works on.
    Vertex removed[WARP_LANES], crossing[WARP_LANES];
    // At the end, the first slot of each face.
    u32 firsts[FACES];
    u8 slot_between[FACES][FACES];
  };

  // A cube.
  __device__ PlainPolyhedron(Memory& memory, double half_side) : memory(memory) {
    const u32 lane = lane_index();
    memory.x[lane] = memory.x[WARP_LANES + lane] = CUDART_NAN;
    memory.y[lane] = memory.y[WARP_LANES + lane] = memory.z[lane] = memory.z[WARP_LANES + lane] = 0;
    if (lane < slots) {
      // A corner's bits choose its sides. The faces' order alternates, so that all corners turn one way.
      const auto at = [&](u32 axis) { return lane >> axis & 1 ? half_side : -half_side; };
      const auto side = [&](u32 axis) { return 2 * axis + (lane >> axis & 1); };
      const u32 is_mirrored = __popc(lane) % 2;
      add_vertex(lane, {at(0), at(1), at(2)}, side(is_mirrored), side(1 - is_mirrored), side(2));
    }
    __syncwarp();
    load(0), load(1);
  }

  // Whether a wall would cut. Unlike the rest, each lane may ask about a wall of its own.
  __device__ bool is_cut_by(const Bisector& wall) const {
    bool is_cut = false;
#pragma unroll 1
    for (u32 four = 0; 4 * four < slots; ++four) {
      for (u32 i = 0; i < 4; ++i) is_cut = wall.cuts_off(position(4 * four + i)) ? true : is_cut;
    }
    return is_cut;
  }

  // False if it gives up, and is then of no use.
  __device__ bool cut(const Bisector& wall) {
    const bool is_lost[2] = {wall.cuts_off(own[0]), wall.cuts_off(own[1])};
    if (!__any_sync(ALL_LANES, is_lost[0] || is_lost[1])) return true;
    u32 removed = 0;
#pragma unroll
    for (u32 half = 0; half < 2; ++half) {
      const u32 number = take_number(is_lost[half], removed);
      if (is_lost[half] && number < WARP_LANES) memory.removed[number] = own_vertices[half];
    }
    if (removed > WARP_LANES || faces == FACES) return false;
    __syncwarp();

    // Each edge that leaves the removed vertices gets a new one, in one of their slots if any is left.
    Vertex edge = memory.removed[min(lane_index() / 3, removed - 1)].turned(lane_index() % 3);
    u32 edges = 3 * removed;
    if (edges > WARP_LANES) {
      if ((edges = list_crossing_edges(wall, removed)) > WARP_LANES) return false;
      edge = memory.crossing[min(lane_index(), edges - 1)];
    }
    const Vec lost = position(edge.slot()), kept = position(other_end(edge));
    const double low = dot(wall.normal, kept), depth = low < 1 ? low - 1 : 0;
    const double share = depth * reciprocal(depth - (dot(wall.normal, lost) - 1) - DBL_MIN);
    const bool is_new = lane_index() < edges && low <= wall.limit;
    u32 created = 0;
    const u32 number = take_number(is_new, created);
    const u32 slot = number < removed ? memory.removed[number].slot() : slots + (number - removed);
    slots += max(created, removed) - removed;
    if (slots > SLOTS) return false;
    __syncwarp();
    if (is_new) add_vertex(slot, kept + (lost - kept) * share, edge.face(0), edge.face(1), faces);
    if (created < removed && lane_index() >= created && lane_index() < removed)
      memory.x[memory.removed[lane_index()].slot()] = CUDART_NAN;
    __syncwarp();

    // Rounding can make a wall cut one face twice, which the table cannot hold.
    if (__any_sync(ALL_LANES, is_new && memory.slot_between[edge.face(1)][faces] != slot)) return false;
    ++faces;
    load(0);
    if (slots > WARP_LANES) load(1);
    return true;
  }

  // Calls `visit(position)` for this lane's share of the vertices.
  template <typename Visit>
  __device__ void for_each_vertex(Visit visit) const {
#pragma unroll
    for (const Vec& vertex : own) {
      if (!isnan(vertex.x)) visit(vertex);
    }
  }

  // Calls `visit(a, b, c)` for this lane's share of the triangles of a fan over each face, some of which have
  // no area.
  template <typename Visit>
  __device__ void for_each_triangle(Visit visit) const {
    const auto for_each_edge = [&](auto visit_edge) {
#pragma unroll
      for (u32 half = 0; half < 2; ++half) {
        if (isnan(own[half].x)) continue;
#pragma unroll
        for (u32 turns = 0; turns < 3; ++turns) visit_edge(own[half], own_vertices[half].turned(turns));
      }
    };
    memory.firsts[lane_index()] = SLOTS;
    if (WARP_LANES + lane_index() < FACES) memory.firsts[WARP_LANES + lane_index()] = SLOTS;
    __syncwarp();
    for_each_edge([&](Vec, Vertex edge) { atomicMin(&memory.firsts[edge.face(0)], edge.slot()); });
    __syncwarp();
    for_each_edge([&](Vec start, Vertex edge) {
      visit(position(memory.firsts[edge.face(0)]), start, position(other_end(edge)));
    });
  }

 private:
  Memory& memory;
  Vec own[2];
  Vertex own_vertices[2];
  u32 slots = 8, faces = 6;

  __device__ u32 other_end(Vertex edge) const { return memory.slot_between[edge.face(1)][edge.face(0)]; }

  __device__ Vec position(u32 slot) const { return {memory.x[slot], memory.y[slot], memory.z[slot]}; }

  // For a cut that removes more edges than there are lanes: lists only those that cross the wall, and counts
  // them.
  __device__ u32 list_crossing_edges(const Bisector& wall, u32 removed) {
    u32 count = 0;
    in_turns(3 * removed, [&](u32 item) {
      const Vertex edge = memory.removed[min(item / 3, removed - 1)].turned(item % 3);
      const bool crosses = !wall.cuts_off(position(other_end(edge))) & (item < 3 * removed);
      const u32 number = take_number(crosses, count);
      if (crosses && number < WARP_LANES) memory.crossing[number] = edge;
    });
    __syncwarp();
    return count;
  }

  __device__ void load(u32 half) {
    own[half] = position(half * WARP_LANES + lane_index());
    own_vertices[half] = memory.vertices[half * WARP_LANES + lane_index()];
  }

  __device__ void add_vertex(u32 slot, Vec position, u32 a, u32 b, u32 c) {
    memory.x[slot] = position.x, memory.y[slot] = position.y, memory.z[slot] = position.z;
    memory.vertices[slot] = {a + (b << 8) + (c << 16) + (slot << 24)};
    memory.slot_between[a][b] = memory.slot_between[b][c] = memory.slot_between[c][a] = slot;
  }
};
