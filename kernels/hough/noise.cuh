// The constants of `noise.rs`.
#pragma once

#include "common/grid.cuh"

constexpr u32 BIN_SHIFT = 20;
constexpr u32 BINS = 1 << (31 - BIN_SHIFT);
constexpr i32 SAMPLES_A_SIDE = 256;
constexpr float EDGE_SIGMAS = 3.f;
