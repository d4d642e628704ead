// What a cell starts as, and where its neighbours' images lie, as in enclosure.rs.
#pragma once

#include "lloyd/geometry.cuh"

// The share of a period that rounding may amount to.
constexpr double PERIOD_ROUNDING = 1e-6;

// So many steps along each slab's period, a byte each.
struct Image {
  u32 bytes;

  __device__ static Image along(u32 slab, i32 steps) { return {u32(u8(steps)) << 8 * slab}; }

  __device__ i32 steps(u32 slab) const { return i8(bytes >> 8 * slab); }

  __device__ Vec steps() const { return {double(steps(0)), double(steps(1)), double(steps(2))}; }

  // Whether it is the site itself, or one of the images whose walls its cell starts with.
  __device__ bool is_in_enclosure() const { return abs(steps(0)) + abs(steps(1)) + abs(steps(2)) <= 1; }
};

// The images from `low` to `high` along each slab, which include the site itself.
struct Images {
  Image low, high;

  // Goes on to the next, where the site itself is the first. False after the last.
  __device__ bool advance(Image& image) const {
#pragma unroll
    for (u32 slab = 0; slab < 3; ++slab) {
      const i32 steps = image.steps(slab), next = steps == high.steps(slab) ? low.steps(slab) : steps + 1;
      image.bytes ^= Image::along(slab, steps ^ next).bytes;
      if (next != 0) return true;
    }
    return false;
  }
};

struct Slab {
  Vec normal, edge;
  double edge_length, half_width, most_steps;

  __device__ bool is_periodic() const { return most_steps > 0; }
};

struct Enclosure {
  Slab slabs[3];
  Vec centre;
  double size, coincident;

  __device__ Vec offset(Vec steps) const {
    return slabs[0].normal * steps.x + slabs[1].normal * steps.y + slabs[2].normal * steps.z;
  }

  __device__ Vec offset(Image image) const { return offset(image.steps()); }

  __device__ Vec wrapped(Vec point) const { return point - offset(periods(point)); }

  // How many periods a point is from the centre.
  __device__ Vec periods(Vec point) const {
    // Not `dot`: the host counts the periods too, and must round the same way.
    const auto along = [step = point - centre](const Slab& slab) {
      const double at = slab.edge.x * step.x + slab.edge.y * step.y + slab.edge.z * step.z;
      return slab.is_periodic() ? floor(at + (0.5 + PERIOD_ROUNDING)) : 0;
    };
    return {along(slabs[0]), along(slabs[1]), along(slabs[2])};
  }

  // The point, brought back along the edges if it is beyond a side.
  __device__ Vec clamped(Vec point) const {
    Vec clamped = point;
    for (const Slab& slab : slabs) {
      const double height = dot(slab.normal, point - centre), excess = fabs(height) - slab.half_width;
      if (excess > 0 && !slab.is_periodic()) clamped = clamped - slab.edge * copysign(excess, height);
    }
    return clamped;
  }

  // A corner of a cell's start, from its site's clamped position. Its bits choose its sides.
  __device__ Vec corner(Vec origin, u32 bits) const {
    Vec corner{};
    for (const Slab& slab : slabs) {
      const double middle = slab.is_periodic() ? 0 : dot(slab.normal, centre - origin);
      corner = corner + slab.edge * (middle + (bits & 1 ? slab.half_width : -slab.half_width));
      bits >>= 1;
    }
    return corner;
  }

  // The images of the tree that may lie within a distance of a point, and may matter to a place within
  // `spread` of it.
  __device__ Images images_near(Vec point, double distance, double spread) const {
    Images images{};
#pragma unroll
    for (u32 axis = 0; axis < 3; ++axis) {
      const Slab& slab = slabs[axis];
      const double at = dot(slab.edge, point - centre);
      const double reach = fma(distance, slab.edge_length, 0.5 + 2 * PERIOD_ROUNDING);
      const double farther = slab.is_periodic() && spread > 0 ? ceil(spread * slab.edge_length) : 0;
      const i32 most = min(__double2int_rz(slab.most_steps + farther), 127);
      const auto steps = [&](double periods) { return max(min(__double2int_rz(periods), most), 0); };
      images.low.bytes |= Image::along(axis, -steps(reach - at)).bytes;
      images.high.bytes |= Image::along(axis, steps(reach + at)).bytes;
    }
    return images;
  }
};
