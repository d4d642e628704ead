// A block runs one visit's genetic search, with its population in shared memory. A thread makes a
// variant, a warp sums the moments along its sides, and the thread prices it.
#include "evolve/partial_sums.cuh"
#include "evolve/variation.cuh"

constexpr u32 BREED_THREADS = 1024;
constexpr u32 MAX_POPULATION = 128;
constexpr u32 SPAWNED_BROODS = 3;
constexpr u32 CROSS_EVERY = 4;
constexpr u32 DONOR_TOURNAMENT = 12;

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
  float temperature;
  // The fittest variant so far, and the parent of the last brood.
  Variant elite;
  Outline origin;
  Sums elite_sides[MAX_CORNERS];
  Variant broods[2][MAX_POPULATION];
  Tally tallies[MAX_POPULATION];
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
  if (number >= round.first_crossed_brood && threadIdx.x % CROSS_EVERY == CROSS_EVERY - 1) {
    const Outline& donor = tournament(population.broods[(number - 1) % 2], round.population, random);
    if (donor.count == population.origin.count && child.count == population.origin.count) {
      return cross(population.visit, child, population.elite.outline, donor, population.origin);
    }
  }
  mutate(population.visit, child, round.max_corners, random);
}

// A whole warp calls this.
__device__ void tally(const Table& table, const Outline& outline, const Outline& elite, Tally& tally) {
  const bool is_valid = outline.is_valid();
  PartialSums sums;
  u32 shared_sides = 0;
  if (is_valid && !outline.is_polygon()) sums.sum_around(table, Figure::of(outline));
  for (u32 corner = 0; is_valid && outline.is_polygon() && corner < outline.count; ++corner) {
    const Side side = outline.side(corner);
    const u32 same = __ballot_sync(ALL_LANES, lane_index() < elite.count && elite.side(lane_index()) == side);
    if (same == 0) sums.sum_along(table, side);
    shared_sides |= same;
  }
  sums.store(tally.sums);
  if (lane_index() == 0) tally.shared_sides = shared_sides, tally.is_valid = is_valid;
}

// A figure shares no sides with its children, so its whole rim counts as the first. A whole warp calls this.
__device__ void tally_side(const Table& table, const Outline& elite, u32 side, Sums& total) {
  PartialSums sums;
  if (elite.is_polygon()) sums.sum_along(table, elite.side(side));
  else if (side == 0) sums.sum_around(table, Figure::of(elite));
  sums.store(total);
}

__device__ void judge(Variant& variant, const Tally& tally, const Sums* elite_sides, u32 fixed_alpha,
                      float luck) {
  Sums sums = tally.sums;
  for (u32 sides = tally.shared_sides; sides != 0; sides &= sides - 1) {
    for (u32 moment = 0; moment < MOMENTS; ++moment) {
      sums.moments[moment] += elite_sides[lowest_bit(sides)].moments[moment];
    }
  }
  variant.price = tally.is_valid ? price(sums, fixed_alpha) : Price{};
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

extern "C" __global__ __launch_bounds__(BREED_THREADS) void breed(Round round, Gallery gallery,
                                                                  Shape* genomes, Cell* tables) {
  __shared__ Population population;
  auto& [visit, temperature, elite, origin, elite_sides, broods, tallies] = population;

  Shape* const shapes = gallery.own(genomes);
  if (threadIdx.x == 0) {
    const Picture picture = gallery.own_picture();
    visit = round.visit(blockIdx.x, picture.scene.frame, shapes, picture.errors);
    elite.outline = visit.ancestor;
    temperature = round.heat * picture.scene.error;
  }
  __syncthreads();
  const Table table(tables, gallery, round, blockIdx.x, visit.window);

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
        tally_side(table, elite.outline, task - round.population, elite_sides[task - round.population]);
      }
    }
    __syncthreads();

    if (is_member || is_elite) {
      const Tally tally = is_member ? tallies[threadIdx.x] : Tally{{}, bits_below(elite.outline.count), true};
      judge(is_member ? brood[threadIdx.x] : elite, tally, elite_sides, round.fixed_alpha,
            temperature * random.exponential());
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
  Shape shape = {bounds_of(elite.outline), elite.outline, elite.price.paint, elite.price.gain, visit.depth};
  if (round.purpose == Purpose::MIGRATE) {
    float& rival_gain = shapes[visit.subject].gain;
    (shape.gain > rival_gain ? rival_gain : shape.gain) = DOOMED;
  }
  shapes[round.purpose == Purpose::REFINE ? visit.subject : round.living + blockIdx.x] = shape;
}
