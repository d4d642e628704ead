// The numbers that both devices need. `crates/hough/build.rs` turns each line into Rust, so keep to plain
// arithmetic. Lengths are in the pixels of a level.
#pragma once

#include "common/grid.cuh"

// What 1 is stored as in an edge's normal.
constexpr float UNIT = 127.0f;
// The bits of a power below those that name its bin: there are 8 bins to a doubling.
constexpr u32 BIN_SHIFT = 20;
// The most gradients that are sampled along each axis of a level.
constexpr u32 SAMPLES_A_SIDE = 256;
// The greatest radius that a level searches, and so how far outside it a centre can lie.
constexpr i32 REACH = 32;
// The rays along which an outline is judged, one for each bit of a word, and the most in a table.
constexpr u32 RAYS = 64;
constexpr u32 MAX_RAYS = 1024;

// Edges

// An edge's gradient is this many standard deviations of the noise, or more.
constexpr float EDGE_SIGMAS = 3.0f;
// The strength at which noise no longer hides an edge's shape: twice those deviations.
constexpr u32 CLEAR_STRENGTH = 16;
// A ridge is this much higher than its two sides together, as a share of its height. That is an edge blurred
// by 6 pixels: a softer one belongs to a coarser level.
constexpr float SHARPNESS = 0.03f;
// A shorter chain of edges has too few to fix an ellipse.
constexpr i32 LEAST_CHAIN = 6;
// The filter bends a gradient this near the frame.
constexpr float FRAME_MARGIN = 1.5f;

// How much of an outline is seen

// Less says nothing of its shape.
constexpr float MIN_COVERAGE = 0.25f;
// So much is as good as all.
constexpr float WHOLE = 0.8f;
// A circle has 4√2 edges for each pixel of its radius.
constexpr float MIN_EDGES_A_RADIUS = 5.657f * MIN_COVERAGE;
// Under Tukey's biweight, a loose outline's edges weigh about two thirds.
constexpr float MIN_WEIGHT = MIN_COVERAGE * 2.0f / 3.0f;

// Proposals

// A peak of the votes must stand out from the cells this far around it, just beyond its own smoothing.
constexpr i32 SURROUNDINGS = 3;
// The cosine of 22.5°, within which an edge points at a centre that is known only to a pixel or so.
constexpr float POINTING = 0.924f;

// Fits

// How far from an exact outline its edges may lie: some, more for each pixel of its radius, and the most.
constexpr float LEAST_MISS = 0.45f;
constexpr float MISS_A_RADIUS = 0.03f;
constexpr float MOST_MISS = 2.5f;
// The sine of the angle by which a noiseless edge may turn from it, and by which any that pulls at it may.
constexpr float TURN_TOLERANCE = 0.2f;
constexpr float MAX_TURN = 3.0f * TURN_TOLERANCE;
// In the first round, edges pull from this much further, and the outline resists stretching this hard. Each
// round after it has two thirds of the one and a fifth of the other.
constexpr u32 ROUNDS = 4;
constexpr float FIRST_SLACK = 1.5f;
constexpr float FIRST_STIFFNESS = 0.3f;
// The stiffness that leaves a circle.
constexpr float RIGID = 1e4f;

// What is round

// Twice the rays in which a straight edge turns out of the tolerance.
constexpr u32 LONG_ARC_RAYS = 8;
// That of a whole ellipse whose axes are as 6 to 7, or a little more. An arc is allowed less, as the end of
// a long ellipse passes for part of a short one.
constexpr float MAX_ELONGATION = 0.085f;
// Over half of a sharp octagon's, and just over that of a coin with seven curved sides.
constexpr float MAX_LOBES = 0.14f;
// From this radius on, an outline's band is two pixels wide, and it can hop between the edges of a lattice
// or a fine target. Edges that are met at random have a roughness of a third.
constexpr float HOPPING_RADIUS = (1.0f - LEAST_MISS) / MISS_A_RADIUS;
constexpr float MAX_ROUGHNESS = 0.2f;
// From this radius on, a level tells a whole circle from a polygon by itself.
constexpr float PROVEN_RADIUS = 7.0f;
// A level on which the radius is larger shows flaws that do not make a thing less of a circle. A walk that
// looks for a departure then still fits in a word.
constexpr float MAX_JUDGED_RADIUS = 48.0f;
// A disc that touches its neighbours keeps two thirds of its rays, and the strength of their edges
// correlates this well with their distance from the centre.
constexpr u32 CROWDED_RAYS = RAYS * 2 / 3;
constexpr float CROWDED_CORRELATION = 0.6f;

// An edge that peels off

// It has left when it is this share of the radius beyond the tolerance. That is less than an ellipse too
// long to accept leaves the circle at its end by, and more than a ragged rim does.
constexpr float DEPARTURE = 0.12f;
// The rays look this many times as far, so that one of them sees it past that distance.
constexpr float OVERSHOOT = 1.6f;
// From one ray to the next, a smooth edge turns no more than a straight one does and this sine.
constexpr float KINK = 0.12f;
