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

// A figure that leaves the range cannot be priced, so `otherwise` takes its place.
__device__ inline Outline fitting(const Visit& visit, Figure figure, const Outline& otherwise) {
  const Outline outline = figure.squared();
  return visit.range.contains(Figure::of(outline).bounds()) ? outline : otherwise;
}

// A triangle or a figure of any size near the ancestor.
__device__ inline Outline spawn(const Visit& visit, Random& random) {
  const i32 reach = visit.reach >> random.below(3);
  if (!visit.ancestor.is_polygon()) {
    const int2 shift = random.offset(reach / 2), u = random.offset(reach / 2), v = random.offset(reach / 2);
    return fitting(visit, {visit.ancestor.form, moved(visit, visit.ancestor.corners[0], shift), u, v},
                   visit.ancestor);
  }
  Point corners[3];
  for (Point& corner : corners) corner = moved(visit, visit.ancestor.corners[0], random.offset(reach));
  return Outline::triangle(corners[0], corners[1], corners[2]);
}

// Moves a figure, or turns or stretches it: about its centre, or by one end.
__device__ inline void mutate_figure(const Visit& visit, Outline& child, Random& random) {
  Figure figure = Figure::of(child);
  const bool changes_u = random.below(2) == 0;
  int2 axis = changes_u ? figure.u : figure.v;
  int2 step = random.offset(max(visit.reach >> (1 + random.below(SCALES)), 1));
  if (random.below(2) == 0) {
    const i32 length = max(max(abs(axis.x), abs(axis.y)), 1);
    step = {axis.x * step.x / length, axis.y * step.x / length};
  }
  const u32 kind = random.below(6);
  const i32 shift = kind == 1 ? 0 : kind < 4 ? 1 : -1;
  if (kind > 0) axis = {axis.x + step.x, axis.y + step.y};
  (changes_u ? figure.u : figure.v) = axis;
  figure.centre = moved(visit, figure.centre, {shift * step.x, shift * step.y});
  child = fitting(visit, figure, child);
}

// Moves a corner, slides one along a side or adds one; or moves a side.
__device__ inline void mutate(const Visit& visit, Outline& child, u32 max_corners, Random& random) {
  if (!child.is_polygon()) return mutate_figure(visit, child, random);
  const u32 corner = random.below(child.count), next = child.after(corner);
  const auto [from, to] = child.side(corner);
  const i32 reach = max(visit.reach >> random.below(SCALES), 2);
  const int2 offset = random.offset(reach), side = to - from;
  const i32 length = max(max(abs(side.x), abs(side.y)), 1);
  const auto along = [&](i32 distance) {
    return int2{side.x * distance / length, side.y * distance / length};
  };
  const u32 kind = random.below(max_corners > 3 ? 10 : 8);
  if (kind < 3) {
    child.corners[corner] = moved(visit, from, offset);
  } else if (kind < 5) {
    child.corners[corner] = moved(visit, from, along(2 * offset.x));
  } else if (kind < 7) {
    child.corners[next] = moved(visit, to, along(2 * offset.x));
  } else if (kind < 8) {
    child.corners[corner] = moved(visit, from, offset), child.corners[next] = moved(visit, to, offset);
  } else {
    const Point on_side = moved(visit, from, along(random.below(length)));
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
  if (!child.is_polygon()) child = fitting(visit, Figure::of(child), parent);
}
