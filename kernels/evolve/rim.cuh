// The polygon that is drawn for an outline of any form.
#pragma once
#include "evolve/figure.cuh"
#include "evolve/stroke.cuh"

__device__ inline u32 rim_count(const Outline& outline) {
  if (outline.is_polygon()) return outline.count;
  return outline.form == Form::RECTANGLE || outline.form == Form::LINE ? 4 : ROUND_SIDES;
}

// Past its last corner, the first.
__device__ inline Point rim(const Outline& outline, u32 at) {
  at = at < rim_count(outline) ? at : 0;
  if (outline.is_polygon()) return outline.corners[at];
  return outline.is_stroke() ? Stroke::of(outline).rim(at) : Figure::of(outline).rim(at);
}

__device__ inline Side rim_side(const Outline& outline, u32 at) {
  return {rim(outline, at), rim(outline, at + 1)};
}

// The pixels that an outline can touch.
__device__ inline Rect bounds_of(const Outline& outline) {
  if (outline.is_polygon()) return outline.polygon_bounds();
  return outline.is_stroke() ? Stroke::of(outline).bounds() : Figure::of(outline).bounds();
}

// A whole warp calls this.
__device__ inline bool is_valid(const Outline& outline) {
  return outline.is_stroke() ? Stroke::of(outline).is_valid() : outline.is_simple();
}
