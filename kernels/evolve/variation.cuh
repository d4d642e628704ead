// Mutation and crossover of outlines, as in variation.rs. A child is changed where it lies, in shared
// memory, since registers cannot be indexed.
#pragma once
#include "evolve/round.cuh"

constexpr u32 SCALES = 4;

// A point moved, but not out of range.
__device__ inline Point moved(const Visit& visit, Point point, int2 step) {
  const Rect range = visit.range;
  return {clamp(point.x + step.x, range.left * GRID, range.right * GRID - 1),
          clamp(point.y + step.y, range.top * GRID, range.bottom * GRID - 1)};
}

// Adds a corner before the one at `place`. A full outline first gives up one at random.
__device__ inline void insert(Outline& outline, u32 place, Point corner, u32 max_corners, Random& random) {
  if (outline.count == max_corners) {
    const u32 lost = random.below(outline.count);
    for (u32 next = lost + 1; next < MAX_CORNERS; ++next) outline.corners[next - 1] = outline.corners[next];
    outline.count -= 1;
    place -= lost < place;
  }
  for (u32 next = outline.count; next > place; --next) outline.corners[next] = outline.corners[next - 1];
  outline.corners[place] = corner;
  outline.count += 1;
}

// By its longer axis, and at least 1.
__device__ inline i32 length_of(int2 side) { return max(max(abs(side.x), abs(side.y)), 1); }

// A step of that length in a side's direction.
__device__ inline int2 along(int2 side, i32 distance) {
  return {side.x * distance / length_of(side), side.y * distance / length_of(side)};
}

__device__ inline int2 halved(int2 step) { return {step.x / 2, step.y / 2}; }

// A figure or a stroke that leaves the range cannot be priced, so `otherwise` takes its place.
__device__ inline Outline fitting(const Visit& visit, const Outline& outline, const Outline& otherwise) {
  return visit.range.contains(bounds_of(outline)) ? outline : otherwise;
}

// A triangle, a figure or a stroke of any size near the ancestor.
__device__ inline Outline spawn(const Visit& visit, Random& random) {
  const Outline& ancestor = visit.ancestor;
  const i32 reach = visit.reach >> random.below(3);
  if (ancestor.is_polygon()) {
    Point corners[3];
    for (Point& corner : corners) corner = moved(visit, ancestor.corners[0], random.offset(reach));
    return Outline::triangle(corners[0], corners[1], corners[2]);
  }
  const int2 shift = random.offset(reach / 2), u = random.offset(reach / 2), v = random.offset(reach / 2);
  const Point centre = moved(visit, ancestor.corners[0], shift);
  if (!ancestor.is_stroke()) return fitting(visit, Figure{ancestor.form, centre, u, v}.squared(), ancestor);
  const i32 steps = random.below((visit.greatest_width - visit.least_width) / WIDTH_STEP + 1);
  const Stroke stroke{ancestor.form == Form::CURVE, centre + int2{-u.x, -u.y}, centre + u, centre + halved(v),
                      visit.least_width + WIDTH_STEP * steps};
  return fitting(visit, stroke.outline(), ancestor);
}

// Moves or draws out an end; or moves all of it, or bends it, or gives it another width.
__device__ inline void mutate_stroke(const Visit& visit, Outline& child, Random& random) {
  Stroke stroke = Stroke::of(child);
  const bool is_start = random.below(2) == 0;
  Point end = is_start ? stroke.from : stroke.to, other = is_start ? stroke.to : stroke.from;
  const int2 step = random.offset(max(visit.reach >> random.below(SCALES), 2));
  const u32 kind = random.below(stroke.is_curve ? 10 : 8);
  if (kind < 2) {
    end = end + step;
  } else if (kind < 4) {
    end = end + along((stroke.is_curve ? stroke.control : other) - end, step.x);
  } else if (kind < 5) {
    end = end + step, stroke.control = stroke.control + halved(step);
  } else if (kind < 7 && visit.least_width < visit.greatest_width) {
    stroke.width += WIDTH_STEP * random.offset(1 + stroke.width / (3 * WIDTH_STEP)).x;
    stroke.width = clamp(stroke.width, visit.least_width, visit.greatest_width);
  } else if (kind < 8) {
    end = end + halved(step), other = other + halved(step), stroke.control = stroke.control + halved(step);
  } else {
    stroke.control = stroke.control + step;
  }
  stroke.from = is_start ? end : other, stroke.to = is_start ? other : end;
  child = fitting(visit, stroke.outline(), child);
}

// Moves a circle, or grows or shrinks it: about its centre, or about a point of its rim.
__device__ inline void mutate_circle(const Visit& visit, Outline& child, Random& random) {
  const int2 step = random.offset(max(visit.reach >> (1 + random.below(SCALES)), 1));
  const i32 length = __float2int_rn(sqrtf(float(squared_length(step))));
  const u32 kind = random.below(6);
  const i32 growth = kind == 0 ? 0 : kind == 1 ? step.x : kind < 4 ? length : -length;
  const Point centre = moved(visit, child.corners[0], kind == 1 ? int2{} : step);
  child = fitting(visit, Figure::circle(centre, max(Figure::of(child).u.x + growth, 0)), child);
}

// Moves a figure, or turns or stretches it: about its centre, or by one end.
__device__ inline void mutate_figure(const Visit& visit, Outline& child, Random& random) {
  Figure figure = Figure::of(child);
  const bool changes_u = random.below(2) == 0;
  int2 axis = changes_u ? figure.u : figure.v;
  int2 step = random.offset(max(visit.reach >> (1 + random.below(SCALES)), 1));
  if (random.below(2) == 0) step = along(axis, step.x);
  const u32 kind = random.below(6);
  const i32 shift = kind == 1 ? 0 : kind < 4 ? 1 : -1;
  if (kind > 0) axis = {axis.x + step.x, axis.y + step.y};
  (changes_u ? figure.u : figure.v) = axis;
  figure.centre = moved(visit, figure.centre, {shift * step.x, shift * step.y});
  child = fitting(visit, figure.squared(), child);
}

// Moves a corner, slides one along a side or adds one; or moves a side.
__device__ inline void mutate(const Visit& visit, Outline& child, u32 max_corners, Random& random) {
  if (child.is_stroke()) return mutate_stroke(visit, child, random);
  if (child.form == Form::CIRCLE) return mutate_circle(visit, child, random);
  if (!child.is_polygon()) return mutate_figure(visit, child, random);
  const u32 corner = random.below(child.count), next = child.after(corner);
  const auto [from, to] = child.side(corner);
  const i32 reach = max(visit.reach >> random.below(SCALES), 2);
  const int2 offset = random.offset(reach), side = to - from;
  const u32 kind = random.below(max_corners > 3 ? 10 : 8);
  if (kind < 3) {
    child.corners[corner] = moved(visit, from, offset);
  } else if (kind < 5) {
    child.corners[corner] = moved(visit, from, along(side, 2 * offset.x));
  } else if (kind < 7) {
    child.corners[next] = moved(visit, to, along(side, 2 * offset.x));
  } else if (kind < 8) {
    child.corners[corner] = moved(visit, from, offset), child.corners[next] = moved(visit, to, offset);
  } else {
    const Point on_side = moved(visit, from, along(side, random.below(length_of(side))));
    insert(child, corner + 1, moved(visit, on_side, offset), max_corners, random);
  }
}

// Changes a copy of `parent` as the donor was changed from its own parent, `origin`.
__device__ inline void cross(const Visit& visit, Outline& child, const Outline& parent, const Outline& donor,
                             const Outline& origin) {
  for (u32 corner = 0; corner < child.count; ++corner) {
    child.corners[corner] =
        moved(visit, child.corners[corner], donor.corners[corner] - origin.corners[corner]);
  }
  if (!child.is_polygon())
    child = fitting(visit, child.is_stroke() ? child : Figure::of(child).squared(), parent);
}
