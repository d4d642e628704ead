// The tasks of the kernels that integrate over cells.
#pragma once

#include "lloyd/clip.cuh"

// `LeftoversRef` in gpu/kernels.rs: the tasks that are left for another launch, in any order.
struct Leftovers {
  u32 *tasks, *count;

  // The whole warp calls it.
  __device__ void add(u32 task) const {
    if (lane_index() == 0) tasks[atomicAdd(count, 1)] = task;
  }
};

// `WorkRef` in gpu/kernels.rs. Task `rank * shares + share` is one share of one cell's tets or triangles.
struct Work {
  // The tasks to do, or null for all in order.
  const u32* tasks;
  u32 task_count, shares;
  // The integrals of each task.
  Integrals* parts;
  Leftovers left;
  Survey survey;

  __device__ u32 task(u32 item) const { return tasks ? tasks[item] : item; }

  __device__ void finish(u32 task, Vec centre, const Integrals& lane_sums) const {
    const Integrals sums = lane_sums.summed_over_warp().about(centre);
    if (lane_index() == 0) parts[task] = sums;
  }
};

__shared__ Candidates candidates;
