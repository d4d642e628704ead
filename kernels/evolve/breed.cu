// A block runs one visit's genetic search, with its population in shared memory. A thread makes a
// variant, a warp sums the moments along its sides, and the thread prices it.
#include <cfloat>

#include "evolve/table.cuh"
#include "evolve/variation.cuh"

constexpr u32 BREED_THREADS = 1024;
constexpr u32 MAX_POPULATION = 128;
constexpr u32 SPAWNED_BROODS = 3;
constexpr u32 CROSS_EVERY = 4;
constexpr u32 DONOR_TOURNAMENT = 12;

// Three lanes share a crossing, with a part of its cells each.
constexpr u32 WARP_CROSSINGS = WARP_LANES / CELL_PARTS;

struct Variant {
  Outline outline;
  Price price;
  // The gain plus luck, which anneals the search.
  float fitness;
};

// The moments inside a variant, but for the sides that it shares with the elite.
struct Tally {
  Sums sums;
  // A bit for each of the elite's sides.
  u32 shared_sides;
  bool is_valid;
};

struct Population {
  Visit visit;
  // The fittest variant so far, and the parent of the last brood.
  Variant elite;
  Outline origin;
  Sums elite_sides[MAX_CORNERS];
  Variant broods[2][MAX_POPULATION];
  Tally tallies[MAX_POPULATION];
};

// A lane's share of the sums along some sides.
struct PartialSums {
  i64 moments[PART_MOMENTS] = {};

  // By Green's theorem, the sums along all of an outline's sides add up to the moments inside it.
  __device__ void sum_along(const Table& table, Side side) {
    const Edge edge(side);
    const Rect window = table.window;
    const i32 first = max(edge.top, window.top * GRID), last = min(edge.bottom, window.bottom * GRID);
    const u32 slot = lane_index() / CELL_PARTS, part = lane_index() % CELL_PARTS;
    if (first >= last || slot >= WARP_CROSSINGS) return;
#pragma unroll 4
    for (i32 cut = edge.cut_of(first) + i32(slot) * edge.scanlines; cut < last;
         cut += i32(WARP_CROSSINGS) * edge.scanlines) {
      const Crossing crossing = edge.crossing(cut);
      const i32 x = clamp(crossing.x, window.left * SUBPIXELS, window.right * SUBPIXELS);
      const i32 column = min(i32(u32(x) / SUBPIXELS), window.right - 1);
      const i32 right_weight = crossing.weight * (x - column * SUBPIXELS);
      const Cell* cells = table.at(crossing.row, column);
      add(__ldg(&cells[0].parts[part]), crossing.weight * SUBPIXELS - right_weight);
      add(__ldg(&cells[1].parts[part]), right_weight);
    }
  }

  // Adds up the warp's shares.
  __device__ void store(Sums& sums) {
    for (u32 moment = 0; moment < PART_MOMENTS; ++moment) {
      i64 sum = moments[moment];
      for (u32 distance = 8 * CELL_PARTS; distance >= CELL_PARTS; distance /= 2) {
        const i64 other = __shfl_down_sync(ALL_LANES, sum, distance);
        if (lane_index() + distance < WARP_LANES) sum += other;
      }
      if (lane_index() < CELL_PARTS) sums.moments[lane_index() * PART_MOMENTS + moment] = sum;
    }
  }

 private:
  __device__ void add(int4 part, i32 weight) {
    moments[0] += i64(weight) * part.x, moments[1] += i64(weight) * part.y,
        moments[2] += i64(weight) * part.z;
  }
};

// The first wins a tie.
__device__ const Outline& tournament(const Variant* brood, u32 size, Random& random) {
  u32 winner = random.below(size);
  for (u32 round = 1; round < DONOR_TOURNAMENT; ++round) {
    const u32 entrant = random.below(size);
    if (brood[entrant].fitness > brood[winner].fitness) winner = entrant;
  }
  return brood[winner].outline;
}

// Makes this thread's variant of brood `number`.
__device__ void vary(const Round& round, Population& population, u32 number, Random& random) {
  Outline& child = population.broods[number % 2][threadIdx.x].outline;
  const u32 spawned_broods = round.purpose == Purpose::BIRTH ? SPAWNED_BROODS : 0;
  if (number < spawned_broods) {
    child = spawn(population.visit, random);
    return;
  }
  child = population.elite.outline;
  if (number > spawned_broods && threadIdx.x % CROSS_EVERY == CROSS_EVERY - 1) {
    const Outline& donor = tournament(population.broods[(number - 1) % 2], round.population, random);
    if (donor.count == population.origin.count && child.count == population.origin.count) {
      return cross(population.visit, child, donor, population.origin);
    }
  }
  mutate(population.visit, child, round.max_corners, random);
}

// A whole warp calls this.
__device__ void tally(const Table& table, const Outline& outline, const Outline& elite, Tally& tally) {
  const bool is_valid = outline.is_valid();
  PartialSums sums;
  u32 shared_sides = 0;
  for (u32 corner = 0; is_valid && corner < outline.count; ++corner) {
    const Side side = outline.side(corner);
    const u32 same = __ballot_sync(ALL_LANES, lane_index() < elite.count && elite.side(lane_index()) == side);
    if (same == 0) sums.sum_along(table, side);
    shared_sides |= same;
  }
  sums.store(tally.sums);
  if (lane_index() == 0) tally.shared_sides = shared_sides, tally.is_valid = is_valid;
}

__device__ void judge(Variant& variant, const Tally& tally, const Sums* elite_sides, float luck) {
  Sums sums = tally.sums;
  for (u32 sides = tally.shared_sides; sides != 0; sides &= sides - 1) {
    for (u32 moment = 0; moment < MOMENTS; ++moment) {
      sums.moments[moment] += elite_sides[lowest_bit(sides)].moments[moment];
    }
  }
  variant.price = tally.is_valid ? price(sums) : Price{};
  variant.fitness = tally.is_valid ? variant.price.gain + luck : -FLT_MAX;
}

// The first of the fittest in a brood. A whole warp calls this.
__device__ const Variant& fittest(const Variant* brood, u32 size) {
  u32 best = min(lane_index(), size - 1);
  for (u32 member = best + WARP_LANES; member < size; member += WARP_LANES) {
    if (brood[member].fitness > brood[best].fitness) best = member;
  }
  float fitness = brood[best].fitness;
  for (u32 distance = WARP_LANES / 2; distance > 0; distance /= 2) {
    const u32 rival = __shfl_xor_sync(ALL_LANES, best, distance);
    const float rival_fitness = __shfl_xor_sync(ALL_LANES, fitness, distance);
    if (rival_fitness > fitness || (rival_fitness == fitness && rival < best))
      best = rival, fitness = rival_fitness;
  }
  return brood[best];
}

extern "C" __global__ __launch_bounds__(BREED_THREADS) void breed(Round round, Shape* shapes,
                                                                  const i32* errors, Cell* tables) {
  __shared__ Population population;
  auto& [visit, elite, origin, elite_sides, broods, tallies] = population;

  if (threadIdx.x == 0) visit = round.visit(blockIdx.x, shapes, errors), elite.outline = visit.ancestor;
  __syncthreads();
  const Table table(tables, round.scene.frame, blockIdx.x, visit.window);

  for (u32 number = 0; number < round.broods; ++number) {
    Variant* const brood = broods[number % 2];
    // The thread after the brood's stands for the elite, whose luck is drawn afresh.
    const bool is_member = threadIdx.x < round.population, is_elite = threadIdx.x == round.population;
    Random random = {};
    if (is_member || is_elite) random = visit.random.fork(number * (round.population + 1) + threadIdx.x);
    if (is_member) vary(round, population, number, random);
    __syncthreads();

    for (u32 task = warp_in_block(); task < round.population + elite.outline.count;
         task += BREED_THREADS / WARP_LANES) {
      if (task < round.population) {
        tally(table, brood[task].outline, elite.outline, tallies[task]);
      } else {
        PartialSums sums;
        sums.sum_along(table, elite.outline.side(task - round.population));
        sums.store(elite_sides[task - round.population]);
      }
    }
    __syncthreads();

    if (is_member || is_elite) {
      const Tally tally = is_member ? tallies[threadIdx.x] : Tally{{}, bits_below(elite.outline.count), true};
      judge(is_member ? brood[threadIdx.x] : elite, tally, elite_sides,
            round.temperature * random.exponential());
    }
    __syncthreads();

    if (warp_in_block() == 0) {
      const Variant& challenger = fittest(brood, round.population);
      if (threadIdx.x == 0) origin = elite.outline;
      if (threadIdx.x == 0 && challenger.fitness > elite.fitness) elite = challenger;
    }
    __syncthreads();
  }

  if (threadIdx.x != 0) return;
  Shape shape = {elite.outline.bounds(), elite.outline, elite.price.paint, elite.price.gain, visit.depth};
  if (round.purpose == Purpose::MIGRATE) {
    float& rival_gain = shapes[visit.subject].gain;
    (shape.gain > rival_gain ? rival_gain : shape.gain) = DOOMED;
  }
  shapes[round.purpose == Purpose::REFINE ? visit.subject : round.scene.living + blockIdx.x] = shape;
}
