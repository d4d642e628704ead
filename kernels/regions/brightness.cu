// The values in each region, but NaN. They are summed in a second pass, in fixed point scaled to the
// region's own range. The tables start as zeros, and label n is at n - 1.
#include "regions/tally.cuh"
#include "regions/values.cuh"

// `Span` in brightness.rs.
struct Span {
  u64 not_least, greatest;
  u32 count, padding;

  __device__ void add_to(Span& total) const {
    grow(total.not_least, not_least);
    grow(total.greatest, greatest);
    atomicAdd(&total.count, count);
  }
};

// `Totals` in brightness.rs.
struct Totals {
  u64 halves[4];

  __device__ void add_to(Totals& total) const {
    for (u32 i = 0; i < 4; ++i) {
      if (halves[i]) atomicAdd(&total.halves[i], halves[i]);
    }
  }
};

// `FixedPoint` in brightness.rs.
struct FixedPoint {
  double factor, spread_factor;
  u64 least;

  FixedPoint() = default;

  __device__ explicit FixedPoint(const Span& span) {
    const double low = double_of_ordered(~span.not_least), high = double_of_ordered(span.greatest);
    const auto exponent = [](double value) { return __double_as_longlong(value) >> 52; };
    factor = __longlong_as_double((2107 - max(exponent(fmax(fabs(low), fabs(high))), 61ll)) << 52);
    least = of(low);
    spread_factor = __longlong_as_double((2076 - exponent(double(max(of(high) - least, 1ull)))) << 52);
  }

  __device__ i64 of(double value) const { return __double2ll_rz(value * factor); }
};

KERNEL find_spans(Lattice lattice, const u32* labels, Samples samples, Scale scale, Span* spans) {
  const auto add = [&](Span& span, u32, u32 voxel, uint3) {
    const double value = value_at(samples, scale, voxel);
    if (is_nan(value)) return;
    span.not_least = max(span.not_least, ~ordered_double(value));
    span.greatest = max(span.greatest, ordered_double(value));
    ++span.count;
  };
  tally<Span>(lattice, label_in(labels), add,
              [&](u32 label, const Span& span) { span.add_to(spans[label - 1]); });
}

KERNEL sum_values(Lattice lattice, const u32* labels, Samples samples, Scale scale, const Span* spans,
                  Totals* totals) {
  u32 scaled_for = 0;
  FixedPoint point{};
  const auto add = [&](Totals& part, u32 label, u32 voxel, uint3) {
    const double value = value_at(samples, scale, voxel);
    if (is_nan(value)) return;
    if (label != scaled_for) point = FixedPoint(spans[label - 1]), scaled_for = label;
    const i64 fixed = point.of(value);
    const double spread = double(fixed - point.least) * point.spread_factor;
    const u64 square = __double2ull_rz(spread * spread);
    part.halves[0] += fixed >> 32, part.halves[1] += u32(fixed);
    part.halves[2] += square >> 32, part.halves[3] += u32(square);
  };
  tally<Totals>(lattice, label_in(labels), add,
                [&](u32 label, const Totals& part) { part.add_to(totals[label - 1]); });
}
