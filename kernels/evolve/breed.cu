// A team of blocks runs one visit's genetic search, with its population in shared memory. A thread makes a
// variant, some warps sum the moments along its sides, and a thread prices it.
#include "evolve/partial_sums.cuh"
#include "evolve/team.cuh"
#include "evolve/variation.cuh"

constexpr u32 BREED_THREADS = 1024;
constexpr u32 BREED_WARPS = BREED_THREADS / WARP_LANES;
constexpr u32 SPAWNED_BROODS = 3;
constexpr u32 CROSS_EVERY = 4;
constexpr u32 DONOR_TOURNAMENT = 12;

struct Variant {
  Outline outline;
  Price price;
  // The gain plus luck, which anneals the search.
  float fitness;
};

// What was found of a variant, beside the sums along the sides that it does not share with the elite.
struct Tally {
  // A bit for each of the elite's sides.
  u32 shared_sides;
  bool is_valid;
};

struct Population {
  Visit visit;
  float temperature;
  // Whether this block has priced the elite, and so reports it.
  bool has_the_elite;
  // The fittest variant so far, and the parent of the last brood.
  Variant elite;
  Outline origin;
  Variant broods[2][MAX_POPULATION];
  // That of each variant, and then the elite's.
  float lucks[MAX_POPULATION + 1];
  Tally tallies[MAX_POPULATION];
  // Each warp's part of the block's variants, and then of the elite's sides.
  Sums parts[MAX_POPULATION + MAX_CORNERS];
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

// The sides of a figure or a stroke all move together, so its whole rim counts as one.
__device__ u32 sides_of(const Outline& elite) { return elite.is_polygon() ? elite.count : 1; }

// A whole warp calls this.
__device__ Tally tally(const Table& table, const Outline& outline, const Outline& elite, PartialSums& sums) {
  if (!is_valid(outline)) return {0, false};
  u32 shared_sides = 0;
  if (!outline.is_polygon()) sums.sum_around(table, outline);
  for (u32 corner = 0; outline.is_polygon() && corner < outline.count; ++corner) {
    const Side side = outline.side(corner);
    const u32 same = __ballot_sync(ALL_LANES, lane_index() < elite.count && elite.side(lane_index()) == side);
    if (same == 0) sums.sum_along(table, side);
    shared_sides |= same;
  }
  return {shared_sides, true};
}

// How a block's warps share its variants and the elite's sides, which are its tasks.
struct Sharing {
  u32 variants, tasks, warps_a_task;

  __device__ Sharing(u32 variants, const Outline& elite)
      : variants(variants), tasks(variants + sides_of(elite)), warps_a_task(max(BREED_WARPS / tasks, 1u)) {}

  __device__ void add_task(Sums& sums, const Sums* parts, u32 task) const {
    for (u32 warp = 0; warp < warps_a_task; ++warp) sums.add(parts[task * warps_a_task + warp]);
  }
};

__device__ void sum_tasks(const Table& table, const Team& team, Sharing sharing, const Variant* brood,
                          Population& population) {
  const Outline& elite = population.elite.outline;
  for (u32 part = warp_in_block(); part < sharing.tasks * sharing.warps_a_task; part += BREED_WARPS) {
    const u32 task = part / sharing.warps_a_task, warp = part % sharing.warps_a_task;
    PartialSums sums(warp, sharing.warps_a_task);
    if (task < sharing.variants) {
      const Tally found = tally(table, brood[team.variant_at(task)].outline, elite, sums);
      if (warp == 0 && lane_index() == 0) population.tallies[task] = found;
    } else if (elite.is_polygon()) {
      sums.sum_along(table, elite.side(task - sharing.variants));
    } else {
      sums.sum_around(table, elite);
    }
    sums.store(population.parts[part]);
  }
}

// Prices the block's variant in this place, or in the one after them the elite.
__device__ void judge(Variant& variant, u32 place, Sharing sharing, const Population& population,
                      const Paints& paints, float luck) {
  const bool is_elite = place == sharing.variants;
  const Tally tally = is_elite ? Tally{bits_below(sharing.tasks - place), true} : population.tallies[place];
  Sums sums = {};
  if (!is_elite) sharing.add_task(sums, population.parts, place);
  for (u32 sides = tally.shared_sides; sides != 0; sides &= sides - 1)
    sharing.add_task(sums, population.parts, sharing.variants + lowest_bit(sides));
  variant.price = tally.is_valid ? price(sums, paints, Thinness::of(variant.outline)) : Price{};
  variant.fitness = tally.is_valid ? variant.price.gain + luck : -FLT_MAX;
}

// The first of the fittest in a brood. A whole warp calls this.
__device__ u32 fittest(const Variant* brood, u32 size) {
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
  return best;
}

// No earlier launch has used the stamps from `first_stamp` on.
extern "C" __global__ __launch_bounds__(BREED_THREADS) void breed(const __grid_constant__ Round round,
                                                                  Gallery gallery, Shape* genomes,
                                                                  Cell* tables, Mail* mail, u32 first_stamp) {
  __shared__ Population population;
  auto& [visit, temperature, has_the_elite, elite, origin, broods, lucks, tallies, parts] = population;

  const u32 team_size = gridDim.x / round.visits, visit_number = blockIdx.x / team_size;
  const Team team{team_size, blockIdx.x % team_size,
                  mail[team_size > 1 ? blockIdx.y * round.visits + visit_number : 0]};
  Shape* const shapes = gallery.own(genomes);
  if (threadIdx.x == 0) {
    const Picture picture = gallery.own_picture();
    visit = round.visit(visit_number, picture.scene, shapes, picture.errors);
    elite.outline = visit.ancestor;
    temperature = round.heat * picture.scene.error;
  }
  __syncthreads();
  const Table table(tables, gallery, round, visit_number, visit.window);

  for (u32 number = 0; number < round.broods; ++number) {
    Variant* const brood = broods[number % 2];
    // The thread after the brood's stands for the elite, whose luck is drawn afresh.
    if (threadIdx.x <= round.population) {
      Random random = visit.random.fork(number * (round.population + 1) + threadIdx.x);
      if (threadIdx.x < round.population) vary(round, population, number, random);
      lucks[threadIdx.x] = temperature * random.exponential();
    }
    __syncthreads();

    const Sharing sharing(team.share_of(round.population), elite.outline);
    sum_tasks(table, team, sharing, brood, population);
    __syncthreads();

    // The block's last threads fetch the other blocks' fitnesses meanwhile.
    const u32 stamp = first_stamp + number, foreign = BREED_THREADS - 1 - threadIdx.x;
    if (threadIdx.x <= sharing.variants) {
      const bool is_elite = threadIdx.x == sharing.variants;
      const u32 own = is_elite ? round.population : team.variant_at(threadIdx.x);
      judge(is_elite ? elite : brood[own], threadIdx.x, sharing, population, round.paints, lucks[own]);
      if (!is_elite) team.send(own, stamp, brood[own].fitness);
    } else if (foreign < round.population && !team.prices(foreign)) {
      brood[foreign].fitness = team.receive(foreign, stamp);
    }
    __syncthreads();

    if (warp_in_block() == 0) {
      const u32 challenger = fittest(brood, round.population);
      if (threadIdx.x == 0) {
        const bool wins = brood[challenger].fitness > elite.fitness;
        origin = elite.outline, has_the_elite = team.prices(wins ? challenger : 0);
        if (wins) elite = brood[challenger];
      }
    }
    __syncthreads();
  }

  if (threadIdx.x != 0 || !has_the_elite) return;
  Shape shape = {bounds_of(elite.outline), elite.outline, elite.price.paint, elite.price.gain, visit.depth};
  if (round.purpose == Purpose::MIGRATE) {
    float& rival_gain = shapes[visit.subject].gain;
    (shape.gain > rival_gain ? rival_gain : shape.gain) = DOOMED;
  }
  if (round.purpose != Purpose::REFINE) shapes[round.living + visit_number] = shape;
  else if (!shapes[visit.subject].is_settled()) shapes[visit.subject] = shape;
}
