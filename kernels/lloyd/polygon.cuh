// The measures of a face, as in cpu/polygon.rs. Each lane measures a face of its own.
#pragma once

#include "lloyd/polyhedron.cuh"

// A triangle that four planes have cut has at most seven corners.
constexpr u32 MOST_CORNERS = 8;

struct Polygon {
  double area;
  // Without those shorter than the rounding, or that bend by less.
  u32 edges;
};

// The face that a half-edge belongs to.
__device__ inline Polygon measure_face(const Polyhedron<true>& shape, u32 start, double rounding) {
  const double least = rounding * rounding;
  const auto turns = [&](Vec a, Vec b) {
    return squared(cross(a, b)) > least * (squared(a) > squared(b) ? squared(a) : squared(b));
  };
  // Positions count from the first corner.
  const Vec hub = shape.position(start_of(start));
  Vec previous{}, from{}, first_edge{}, last_edge{}, normal{};
  u32 edges = 0, half_edge = start;
  do {
    half_edge = after(shape.twins[half_edge]);
    const Vec corner = shape.position(start_of(half_edge)) - hub, edge = corner - from;
    normal = normal + cross(previous, corner);
    previous = corner;
    if (squared(edge) > least) {
      // A straight stretch goes by its longest edge, since a short one has little direction.
      const bool is_turn = turns(last_edge, edge);
      if (is_turn || squared(edge) > squared(last_edge)) last_edge = edge;
      edges += is_turn, from = corner;
      if (edges == 0) first_edge = last_edge;
    }
  } while (half_edge != start);
  return {length(normal) / 2, edges + turns(last_edge, first_edge)};
}

// The share of a triangle that is below four planes, from its corners' heights above each.
__device__ inline double share_below(const Vec (&heights)[4]) {
  // In shares of the two edges from the first corner.
  double2 polygons[2][MOST_CORNERS] = {{{0, 0}, {1, 0}, {0, 1}}};
  double2 *corners = polygons[0], *spare = polygons[1];
  u32 count = 3;
#pragma unroll 1
  for (const Vec& at : heights) {
    if (at.x <= 0 && at.y <= 0 && at.z <= 0) continue;
    const auto height = [&](double2 point) {
      return fma(point.x, at.y - at.x, fma(point.y, at.z - at.x, at.x));
    };
    u32 kept = 0;
    for (u32 place = 0; place < count; ++place) {
      const double2 from = corners[place], to = corners[place + 1 < count ? place + 1 : 0];
      const double low = height(from), high = height(to);
      if (low <= 0 && kept < MOST_CORNERS) spare[kept++] = from;
      if ((low > 0) != (high > 0) && kept < MOST_CORNERS) {
        const double share = fabs(low) * reciprocal(fabs(low - high) + DBL_MIN);
        spare[kept++] = {fma(to.x - from.x, share, from.x), fma(to.y - from.y, share, from.y)};
      }
    }
    double2* const cut = spare;
    spare = corners, corners = cut, count = kept;
  }
  double share = 0;
  for (u32 place = 0; place < count; ++place) {
    const double2 from = corners[place], to = corners[place + 1 < count ? place + 1 : 0];
    share += from.x * to.y - from.y * to.x;
  }
  return share;
}

// A bit for each of four planes of which a wall within its slack is inside, or outside. At the others its
// heights decide, however small they are.
struct Flush {
  u32 inside, outside;
};

// The area of a triangle's part below the four planes `side(index)`, in a cell of this radius. Only its
// corners' heights decide, and two tets give them exactly opposite ones over a shared face, so even a
// triangle in that face counts once.
template <typename Side>
__device__ double area_below(Vec a, Vec b, Vec c, Side side, Flush flush, double radius) {
  const Vec up = normal_of(a, b, c);
  Vec heights[4];
  bool is_excluded = false;
#pragma unroll 1
  for (u32 index = 0; index < 4 && !is_excluded; ++index) {
    const Plane plane = side(index);
    const Vec at{plane.height(a), plane.height(b), plane.height(c)};
    const bool is_flush = (flush.inside | flush.outside) >> index & 1 && largest(at) <= plane.slack(radius);
    const bool has_the_tie = largest(at) == 0 && dot(plane.normal, up) > 0;
    is_excluded = is_flush ? flush.outside >> index & 1 : at.x >= 0 && at.y >= 0 && at.z >= 0 && !has_the_tie;
    heights[index] = is_flush ? Vec{} : at;
  }
  return is_excluded ? 0 : share_below(heights) * length(up) / 2;
}
