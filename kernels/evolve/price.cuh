// What a shape is worth, and its best paint, from nine sums over its pixels. price.rs derives them.
#pragma once
#include "evolve/rim.cuh"

constexpr u32 MOMENTS = 9;
constexpr float FIXED_ONE = 1 << 18;

constexpr float USUAL_OPACITY = 0.75f;
constexpr float OPACITY_PULL = 1e-4f;
constexpr float LEAST_OPACITY = 0.05f;
constexpr float LEVEL = 1.0f / 255.0f;
constexpr float TINY = 1e-6f;

// Premultiplied red, green and blue less one half, then one minus alpha.
struct Pixel {
  float channels[4];
};

// T²B, T², TR, TR·B and T²|B|² in fixed point, summed over pixels and weighted by their coverage.
struct Sums {
  i64 moments[MOMENTS];

  __device__ void add(const Sums& other) {
    for (u32 moment = 0; moment < MOMENTS; ++moment) moments[moment] += other.moments[moment];
  }
};

__device__ inline i32 to_fixed(float value) { return __float2int_rn(value * FIXED_ONE); }

__device__ inline u8 to_byte(float fraction) { return u8(__saturatef(fraction) * 255.0f + 0.5f); }

__device__ inline float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__device__ inline float3 operator/(float3 a, float b) { return {a.x / b, a.y / b, a.z / b}; }

__device__ inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

struct alignas(4) Paint {
  u8 red, green, blue, alpha;

  // The opaque paint nearest to a colour.
  __device__ static Paint nearest(float3 colour) {
    return {to_byte(colour.x + 0.5f), to_byte(colour.y + 0.5f), to_byte(colour.z + 0.5f), 255};
  }

  __device__ float3 colour() const { return {red * LEVEL - 0.5f, green * LEVEL - 0.5f, blue * LEVEL - 0.5f}; }

  __device__ float opacity() const { return alpha * LEVEL; }
};

constexpr u32 MAX_INKS = 64;

// The paints that shapes may take: one alpha unless it is 0, and these colours unless there are none.
struct Paints {
  u32 fixed_alpha, ink_count;
  Paint inks[MAX_INKS];
};

struct Price {
  Paint paint;
  float gain;
};

// The least opacity at which a channel of paint can change `below` by `residual`.
__device__ inline float opacity_in_gamut(float below, float residual) {
  return fabsf(residual) / fmaxf(residual > 0.0f ? 0.5f - below : 0.5f + below, TINY);
}

// The best paint for an outline with these sums, and how much it lowers the squared error.
__device__ inline Price price(const Sums& sums, const Paints& paints, Thinness thinness) {
  const auto sum = [&](u32 moment) {
    return float(sums.moments[moment]) * (1.0f / (FIXED_ONE * FULL_COVERAGE));
  };
  const float3 ttb = {sum(0), sum(1), sum(2)}, tr = {sum(4), sum(5), sum(6)};
  const float tt = fmaxf(sum(3), TINY), trb = sum(7), ttbb = sum(8);
  const float3 below = ttb / tt, residual = tr / tt;

  // A colour with the best opacity for it.
  const u32 fixed_alpha = paints.fixed_alpha;
  const float strength = thinness.strength;
  const auto priced = [&](Paint paint) -> Price {
    const float3 colour = paint.colour();
    const float benefit = dot(colour, tr) - trb;
    const float contrast = fmaxf(dot(colour, colour) * tt - 2.0f * dot(colour, ttb) + ttbb, TINY) * strength;
    paint.alpha = fixed_alpha == 0 ? to_byte(benefit / contrast) : fixed_alpha;
    return {paint, thinness.ink * paint.opacity() * (2.0f * benefit - paint.opacity() * contrast)};
  };
  const auto better = [](Price first, Price second) { return second.gain > first.gain ? second : first; };
  if (paints.ink_count > 0) {
    Price best = priced(paints.inks[0]);
    for (u32 ink = 1; ink < paints.ink_count; ++ink) best = better(best, priced(paints.inks[ink]));
    return best;
  }
  // The best colour where it has this much effect, as it can be written.
  const auto paint_at = [&](float effect) { return priced(Paint::nearest(below + residual / effect)); };
  if (fixed_alpha != 0) return paint_at(float(fixed_alpha) * LEVEL * strength);

  const float spread = fmaxf(ttbb - dot(below, ttb), 0.0f), pull = OPACITY_PULL * tt;
  const float ideal =
      fminf(fmaxf((dot(below, tr) - trb + pull * USUAL_OPACITY) / (spread + pull), LEAST_OPACITY), strength);
  // The ideal may need a colour beyond black or white, and then more opacity can do better.
  const float red = opacity_in_gamut(below.x, residual.x), green = opacity_in_gamut(below.y, residual.y);
  const float in_gamut = fminf(fmaxf(fmaxf(red, green), opacity_in_gamut(below.z, residual.z)), strength);
  const Price first = paint_at(ideal);
  return in_gamut > ideal ? better(first, paint_at(in_gamut)) : first;
}
