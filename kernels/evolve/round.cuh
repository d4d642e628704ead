// The genome's shapes, and a round of visits to them. round.rs describes the fields.
#pragma once
#include <cfloat>

#include "evolve/price.cuh"
#include "evolve/random.cuh"

constexpr u32 FOCUS_TOURNAMENT = 6;
constexpr i32 MIN_OVERHANG = 4;
constexpr i32 MAX_OVERHANG = 1024;

// Less than any real gain.
constexpr float DOOMED = -FLT_MAX;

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
  float error;
  u32 is_best;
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
  u32 living, visits;
  Purpose purpose;
  u32 first, stride, broods, population, first_crossed_brood, first_form, form_count, max_corners,
      fixed_alpha;
  float heat;

  // The visit with this number, given the genome and each pixel's squared error.
  __device__ Visit visit(u32 number, Rect frame, const Shape* shapes, const i32* errors) const {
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
      const u32 spacing = sqrtf(float(pixels / (living + 1)));
      const Form form = Form(first_form + visit.random.below(form_count));
      visit.ancestor = {{{x, y}, {x + 2 * GRID, y}, {x, y + 2 * GRID}}, 3, form};
      margin = 4 + spacing / 2 + visit.random.below(2 * spacing);
      visit.subject = living;
      visit.depth = min(visit.random.below(4 * living + 1), living);
    } else {
      visit.subject = (first + number * stride) % living;
      visit.depth = purpose == Purpose::MIGRATE ? visit.random.below(living + 1) : visit.subject;
      const Shape& shape = shapes[visit.subject];
      visit.ancestor = shape.outline;
      margin = 4 + (shape.bounds.width() + shape.bounds.height()) / 16;
    }
    const i32 overhang = clamp(max(frame.right, frame.bottom), MIN_OVERHANG, MAX_OVERHANG);
    visit.range = bounds_of(visit.ancestor).grown(margin).within(frame.grown(overhang));
    visit.window = visit.range.within(frame).is_empty() ? Rect{} : visit.range.within(frame);
    visit.reach = margin * GRID;
    return visit;
  }
};
