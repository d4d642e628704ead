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

  // Whether it is neither bred nor dropped, since a film's picture has not changed there.
  __device__ bool is_settled() const { return depth == ~0u; }
};
static_assert(sizeof(Shape) == 80);

struct Scene {
  Rect frame, nursery;
  i32 least_width, greatest_width;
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
  i32 reach, least_width, greatest_width;
};

// What a newborn descends from.
__device__ inline Outline speck(Form form, Point at, i32 width) {
  const Point beside = at + int2{2 * GRID, 0};
  const Outline figure = {{at, beside, at + int2{0, 2 * GRID}}, 3, form};
  return figure.is_stroke() ? Stroke{form == Form::CURVE, at, beside, at + int2{GRID, 0}, width}.outline()
                            : figure;
}

// Visits that run at once. Each sees the genome as it was before the round.
struct Round {
  Random random;
  u32 living, visits;
  Purpose purpose;
  u32 first, stride, broods, population, first_crossed_brood, first_form, form_count, max_corners;
  Paints paints;
  float heat;

  // The visit with this number, given the genome and each pixel's squared error.
  __device__ Visit visit(u32 number, const Scene& scene, const Shape* shapes, const i32* errors) const {
    const Rect frame = scene.frame, nursery = scene.nursery;
    Visit visit{random.fork(number)};
    i32 margin;
    if (purpose == Purpose::BIRTH) {
      Point focus{};
      i32 worst = -1;
      for (u32 entrant = 0; entrant < FOCUS_TOURNAMENT; ++entrant) {
        const u32 pixel = visit.random.below(nursery.width() * nursery.height());
        const i32 x = nursery.left + pixel % nursery.width(), y = nursery.top + pixel / nursery.width();
        const i32 error = errors[y * frame.right + x];
        if (error > worst) focus = {x * GRID, y * GRID}, worst = error;
      }
      const u32 spacing = sqrtf(float(frame.right * frame.bottom / (living + 1)));
      visit.ancestor = speck(Form(first_form + visit.random.below(form_count)), focus, scene.least_width);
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
    const bool is_settled = visit.subject < living && shapes[visit.subject].is_settled();
    visit.window = visit.range.within(frame).is_empty() || is_settled ? Rect{} : visit.range.within(frame);
    visit.reach = margin * GRID;
    visit.least_width = scene.least_width, visit.greatest_width = scene.greatest_width;
    return visit;
  }
};
