// The integrals over a cell, as in integrals.rs.
#pragma once

#include "lloyd/warp.cuh"

struct Integrals {
  double volume, mass;
  Vec moment;
  double energy, boundary_area;

  // Adds a simplex of this signed volume, in which the density is linear.
  __device__ void add_simplex(double simplex_volume, const Vec (&corners)[4], const double (&densities)[4]) {
    const Vec sum = corners[0] + corners[1] + corners[2] + corners[3];
    const double density = densities[0] + densities[1] + densities[2] + densities[3];
    Vec weighted{};
    double squares = 0;
    for (u32 corner = 0; corner < 4; ++corner) {
      weighted = weighted + corners[corner] * densities[corner];
      squares += squared(corners[corner]) * (density + 2 * densities[corner]);
    }
    volume += simplex_volume;
    mass += simplex_volume * density / 4;
    moment = moment + (weighted + sum * density) * (simplex_volume * (1.0 / 20));
    energy += (dot(sum, sum * density + weighted * 2) + squares) * (simplex_volume * (1.0 / 120));
  }

  __device__ Integrals plus(const Integrals& other) const {
    return {volume + other.volume, mass + other.mass, moment + other.moment, energy + other.energy,
            boundary_area + other.boundary_area};
  }

  __device__ Integrals times(double factor) const {
    return {volume * factor, mass * factor, moment * factor, energy * factor, boundary_area * factor};
  }

  __device__ Integrals summed_over_warp() const {
    return {warp_sum(volume), warp_sum(mass), warp_sum(moment), warp_sum(energy), warp_sum(boundary_area)};
  }

  // The same integrals with positions counted from `point`.
  __device__ Integrals about(Vec point) const {
    return {volume, mass, moment - point * mass, energy + dot(point, point * mass - moment * 2),
            boundary_area};
  }
};
