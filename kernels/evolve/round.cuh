// The genome's shapes, and a round of visits to them. round.rs describes the fields.
#pragma once
#include "evolve/price.cuh"
#include "evolve/random.cuh"

constexpr u32 FOCUS_TOURNAMENT = 6;
constexpr i32 MAX_OVERHANG = 1024;

// Less than any real gain.
constexpr float DOOMED = -1.0f;

enum class Purpose : u32 { REFINE, BIRTH, MIGRATE };

struct alignas(16) Shape {
  Rect bounds;
  Outline outline;
  Paint paint;
  float gain;
  u32 depth;
};
static_assert(sizeof(Shape) == 80);

struct Scene {
  Rect frame;
  Pixel background;
  u32 living;
};

// The breeding of one shape.
struct Visit {
  Random random;
  u32 subject, depth;
  Outline ancestor;
  Rect range, window;
  i32 reach;
};

// Visits that run at once. Each sees the genome as it was before the round.
struct Round {
  Random random;
  Scene scene;
  u32 visits;
  Purpose purpose;
  u32 first, stride, broods, population, max_corners;
  float temperature;

  // The visit with this number, given the genome and each pixel's squared error.
  __device__ Visit visit(u32 number, const Shape* shapes, const i32* errors) const {
    const Rect frame = scene.frame;
    Visit visit{random.fork(number)};
    i32 margin;
    if (purpose == Purpose::BIRTH) {
      const u32 pixels = frame.right * frame.bottom;
      u32 focus = visit.random.below(pixels);
      for (u32 entrant = 1; entrant < FOCUS_TOURNAMENT; ++entrant) {
        const u32 pixel = visit.random.below(pixels);
        if (errors[pixel] > errors[focus]) focus = pixel;
      }
      const i32 x = focus % frame.right * GRID, y = focus / frame.right * GRID;
      const u32 spacing = sqrtf(float(pixels / (scene.living + 1)));
      visit.ancestor = Outline::triangle({x, y}, {x + 2 * GRID, y}, {x, y + 2 * GRID});
      margin = 4 + spacing / 2 + visit.random.below(2 * spacing);
      visit.subject = scene.living;
      visit.depth = min(visit.random.below(4 * scene.living + 1), scene.living);
    } else {
      visit.subject = (first + number * stride) % scene.living;
      visit.depth = purpose == Purpose::MIGRATE ? visit.random.below(scene.living + 1) : visit.subject;
      const Shape& shape = shapes[visit.subject];
      visit.ancestor = shape.outline;
      margin = 4 + (shape.bounds.width() + shape.bounds.height()) / 16;
    }
    const i32 overhang = clamp(max(frame.right, frame.bottom), 2, MAX_OVERHANG);
    visit.range = visit.ancestor.bounds().grown(margin).within(frame.grown(overhang));
    visit.window = visit.range.within(frame).is_empty() ? Rect{} : visit.range.within(frame);
    visit.reach = margin * GRID;
    return visit;
  }
};
