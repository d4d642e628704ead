// Boxes, planes, tets and triangles, as in geometry.rs.
#pragma once

#include <float.h>
#include <math_constants.h>

#include "common/grid.cuh"

// A point within this share of a shape's size from a plane counts as on it.
constexpr double TOLERANCE = 1e-12;

// A division branches for extreme values, after which the compiler no longer knows that the lanes are
// together. This is Newton's method from the hardware's guess. The value must be at least DBL_MIN in size.
__device__ inline double reciprocal(double value) {
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value, guess, 1.0), better = fma(guess, fma(error, error, error), guess);
  return fma(better, fma(-value, better, 1.0), better);
}

struct Vec {
  double x, y, z;
};

__device__ inline Vec splat(double value) { return {value, value, value}; }
__device__ inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ inline Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
__device__ inline Vec operator/(Vec a, double divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}
__device__ inline Vec min(Vec a, Vec b) { return {fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}; }
__device__ inline Vec max(Vec a, Vec b) { return {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}; }
__device__ inline double dot(Vec a, Vec b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }
__device__ inline double squared(Vec a) { return dot(a, a); }
__device__ inline double largest(Vec a) { return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))); }

// Not `sqrt`, for the reason that `reciprocal` gives.
__device__ inline double length(Vec a) { return squared(a) * rsqrt(squared(a) + DBL_MIN); }

__device__ inline Vec cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Twice the area, in the direction from which the corners turn anticlockwise.
__device__ inline Vec normal_of(Vec a, Vec b, Vec c) { return cross(b - a, c - a); }

struct alignas(16) Bounds {
  Vec low, high;

  __device__ static Bounds empty() { return {splat(CUDART_INF), splat(-CUDART_INF)}; }

  __device__ Bounds with(Bounds other) const { return {min(low, other.low), max(high, other.high)}; }

  __device__ Bounds with(Vec point) const { return with(Bounds{point, point}); }

  __device__ Vec centre() const { return (low + high) * 0.5; }

  __device__ double size() const { return largest(high - low); }

  __device__ Bounds relative_to(Vec origin) const { return {low - origin, high - origin}; }

  __device__ Bounds grown(double margin) const { return {low - splat(margin), high + splat(margin)}; }

  __device__ bool overlaps(const Bounds& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z &&  //
           other.low.x <= high.x && other.low.y <= high.y && other.low.z <= high.z;
  }

  // Comparisons, since fmin and fmax take several instructions each for doubles.
  __device__ double distance_squared(Vec point) const {
    const auto gap = [](double low, double high, double at) {
      return at - (at < low ? low : at > high ? high : at);
    };
    return squared({gap(low.x, high.x, point.x), gap(low.y, high.y, point.y), gap(low.z, high.z, point.z)});
  }
};

// The half-space of the points whose height is at most 0. The normal may have any length.
struct alignas(16) Plane {
  Vec normal;
  double offset;

  __device__ double height(Vec point) const {
    return fma(normal.x, point.x, fma(normal.y, point.y, fma(normal.z, point.z, -offset)));
  }

  // The height that counts as 0 for a shape of this size.
  __device__ double slack(double size) const {
    return TOLERANCE * size * (fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
  }

  __device__ double least_height(const Bounds& bounds) const {
    const auto &low = bounds.low, &high = bounds.high;
    return height(
        {normal.x > 0 ? low.x : high.x, normal.y > 0 ? low.y : high.y, normal.z > 0 ? low.z : high.z});
  }
};

// A density that is linear.
struct Density {
  Vec anchor, gradient;
  double base;

  __device__ double operator()(Vec point) const { return base + dot(gradient, point - anchor); }
};

struct Tet {
  // In the order of their indices, so that two tets compute exactly opposite planes for a shared face.
  Vec corners[4];
  double densities[4];
  i32 orientation;
  u32 surface_faces;

  __device__ Bounds bounds() const {
    return Bounds{corners[0], corners[0]}.with(corners[1]).with(corners[2]).with(corners[3]);
  }

  __device__ double volume() const {
    return fabs(dot(normal_of(corners[0], corners[1], corners[2]), corners[3] - corners[0])) * (1.0 / 6);
  }

  // The outward plane of the face opposite a corner, in coordinates from `origin`.
  __device__ Plane plane(u32 face, Vec origin) const {
    const Vec first = corners[face == 0],
              sides = normal_of(first, corners[1 + (face <= 1)], corners[2 + (face <= 2)]);
    const Vec normal = sides * (face % 2 ? -orientation : orientation);
    return {normal, dot(normal, first - origin)};
  }

  // Whether the point at `origin + offset` is inside or on it.
  __device__ bool contains(Vec origin, Vec offset) const {
    const Bounds box = bounds().relative_to(origin);
    bool inside = box.grown(TOLERANCE * box.size()).overlaps({offset, offset});
#pragma unroll
    for (u32 face = 0; face < 4 && inside; ++face) {
      const Plane side = plane(face, origin);
      inside = side.height(offset) <= side.slack(box.size());
    }
    return inside;
  }

  __device__ Density density(Vec origin) const {
    const Vec b = corners[1] - corners[0], c = corners[2] - corners[0], d = corners[3] - corners[0];
    const double base = densities[0];
    const Vec sum = cross(c, d) * (densities[1] - base) + cross(d, b) * (densities[2] - base) +
                    cross(b, c) * (densities[3] - base);
    return {corners[0] - origin, sum * reciprocal(dot(cross(b, c), d)), base};
  }
};

struct Triangle {
  Vec corners[3];

  __device__ Bounds bounds() const {
    return Bounds{corners[0], corners[0]}.with(corners[1]).with(corners[2]);
  }

  // The step from a point to the triangle's nearest.
  __device__ Vec step_from(Vec point) const {
    const Vec up = normal_of(corners[0], corners[1], corners[2]);
    Vec nearest = splat(CUDART_INF);
    bool is_over_it = true;
    for (u32 edge = 0; edge < 3; ++edge) {
      const Vec start = corners[edge] - point, along = corners[(edge + 1) % 3] - corners[edge];
      const Vec on_edge = start + along * fmin(fmax(-dot(start, along) / squared(along), 0.0), 1.0);
      if (squared(on_edge) < squared(nearest)) nearest = on_edge;
      is_over_it &= dot(cross(start, along), up) >= 0;
    }
    return is_over_it ? up * (dot(corners[0] - point, up) / squared(up)) : nearest;
  }
};
