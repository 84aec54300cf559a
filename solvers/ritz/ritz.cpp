#include "solvers/ritz/ritz.hpp"

#include <algorithm>
#include <cmath>

namespace strutt {
namespace {

/// So many random sums give a vector's norm within a factor of 2 in 98 cases of 100, and of 3 in 999 of 1000.
constexpr std::size_t residual_sums = 8;

Row dense_row(Vector weights) {
  Row row{std::vector<std::int32_t>(weights.size()), std::move(weights), {}};
  for (std::size_t i = 0; i < row.index.size(); ++i) row.index[i] = static_cast<std::int32_t>(i);
  return row;
}

/// gᵀ(M·a + C·v + K·u + B·F) as a probe.
Probe residual_probe(const DynamicSystem& system, const Damping& damping, const Vector& weights) {
  Probe probe;
  const auto row_of = [&](const Matrix& matrix) { return matrix.empty() ? Row() : dense_row(matrix * weights); };
  probe.displacement = row_of(system.linear_stiffness);
  probe.acceleration = row_of(system.mass);
  for (const Part& part : system.parts) probe.viscous.push_back({row_of(part.mass), row_of(part.stiffness)});
  probe.velocity = row_of(system.dashpots);
  if (!damping.modal_rates.empty()) {
    Vector amounts = inner_products(system.comm(), damping.modal_vectors, weights);
    for (std::size_t k = 0; k < amounts.size(); ++k) amounts[k] *= damping.modal_rates[k];
    Vector force(system.size());
    add_product(force, 1, damping.modal_vectors, amounts);
    probe.velocity.add(dense_row(std::move(force)), 1);
  }
  for (const NonlinearLink& link : system.links) {
    for (const Row& row : link.stretch)
      probe.link_forces.emplace_back(probe.link_forces.size(), sum_over(system.comm(), row.share(weights)));
  }
  return probe;
}

/// Forces that span those of a matrix on a few equations, such as that of some dashpots; none for any other.
Block forces_of_local(const DynamicSystem& system, const Matrix& matrix) {
  constexpr double most_equations = 600;
  if (matrix.empty()) return {};
  const Vector diagonal = matrix.diagonal();
  const double count = sum_over(system.comm(), static_cast<double>(diagonal.size() - std::ranges::count(diagonal, 0)));
  Block forces;
  for (int k = 0; k < count && count <= most_equations; ++k)
    append_columns(forces, as_block(matrix * scrambled_vector(system.layout, 500 + k)));
  return forces;
}

}  // namespace

RitzBasis::RitzBasis(SystemCache& cache, const Damping& damping, const Loading& loading,
                     const std::vector<std::size_t>& sudden)
    : cache_(cache),
      system_(cache.system()),
      damping_(damping),
      loading_(loading),
      shift_(cache.shifted_solver().second),
      vectors_(system_.size(), 0) {
  if (damping.series.size() > 2) fail("a Caughey series of three or more terms has no image in such a basis");
  Block forces(system_.size(), 0);
  const auto add = [&](const Block& more) {
    if (more.columns() > 0) append_columns(forces, more);
  };
  for (const Excitation& pattern : loading.patterns) add(as_block(pattern.force));
  for (const NonlinearLink& link : system_.links) {
    for (const Row& row : link.stretch) {
      Block force(system_.size(), 1);
      row.add_to(force.values(), 1);
      add(force);
    }
  }
  add(forces_of_local(system_, system_.dashpots));
  add(forces_of_local(system_, system_.parts[undamped_part].stiffness));
  cache.shifted_solver().first.solve(forces);
  add(as_block(loading.displacement));
  add(as_block(loading.velocity));
  Inertia inertia(system_, system_.stiffness);
  for (const std::size_t pattern : sudden) {
    Vector force = loading.patterns[pattern].force;
    add_scaled(force, -1, system_.stiffness * inertia.relax(force));
    add(as_block(inertia.accelerate(force)));
  }
  extend(std::move(forces));
  if (size() == 0) fail("nothing loads the model");
}

Block RitzBasis::energy_product(const Block& x) const {
  Block image = system_.stiffness * x;
  if (shift_ != 0) add_scaled(image.values(), shift_, (system_.mass * x).values());
  return image;
}

void RitzBasis::extend(Block candidates) {
  const MPI_Comm comm = system_.comm();
  Block images = energy_product(candidates);
  Vector sizes(candidates.columns());
  for (std::size_t j = 0; j < sizes.size(); ++j) sizes[j] = local_dot(candidates.column(j), images.column(j));
  sum_over(comm, sizes);
  // Twice is enough: against the basis as a block, and then among the candidates.
  for (int pass = 0; pass < 2; ++pass) {
    add_product(candidates, -1, vectors_, inner_products(comm, vectors_, images));
    Block kept(system_.size(), 0);
    for (std::size_t j = 0; j < candidates.columns(); ++j) {
      Block x = columns_of(candidates, j, 1);
      if (kept.columns() > 0) add_product(x, -1, kept, inner_products(comm, kept, energy_product(x)));
      const double size = dot(comm, x.values(), energy_product(x).values());
      if (!(size > (pass == 0 ? 1e-22 * sizes[j] : 0.01))) continue;
      for (double& value : x.values()) value /= std::sqrt(size);
      append_columns(kept, x);
    }
    candidates = std::move(kept);
    if (pass == 0) images = energy_product(candidates);
  }
  append_columns(vectors_, candidates);
  last_block_ = std::move(candidates);
}

bool RitzBasis::grow_to(std::size_t count) {
  const std::size_t before = size();
  // Damping that differs from part to part makes forces that no Krylov vector of K⁻¹M answers.
  const bool regional = std::ranges::count(system_.parts, false, [](const Part& part) {
                          return part.stiffness.empty() && part.mass.empty();
                        }) > 1;
  const Matrix viscous =
      regional || !system_.dashpots.empty() ? sum_of(system_.layout, sparse_damping(system_, damping_)) : Matrix();
  while (size() < count && last_block_.columns() > 0) {
    Block next = system_.mass * last_block_;
    cache_.shifted_solver().first.solve(next);
    extend(std::move(next));
  }
  if (!viscous.empty() || regional) {
    // The answers to the damping forces of a few mixtures of the basis, which then take part in the recurrence.
    constexpr std::size_t mixtures = 4;
    const Layout coordinates{MPI_COMM_SELF, 0, 0, [&] {
                               std::vector<std::int64_t> keys(size());
                               for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<std::int64_t>(i);
                               return keys;
                             }()};
    Block forces(system_.size(), 0);
    for (std::size_t k = 0; k < mixtures; ++k) {
      const Block motion = product(vectors_, as_block(scrambled_vector(coordinates, size() + k)));
      if (!viscous.empty()) append_columns(forces, viscous * motion);
      if (!damping_.relaxed_stiffness.empty()) append_columns(forces, damping_.relaxed_stiffness * motion);
    }
    cache_.shifted_solver().first.solve(forces);
    const Block ongoing = last_block_;
    extend(std::move(forces));
    append_columns(last_block_, ongoing);
  }
  return size() > before;
}

std::unique_ptr<Reduction> RitzBasis::reduce() const {
  Block rotation = inner_products(system_.comm(), vectors_, system_.mass * vectors_);
  symmetric_eigen(rotation);
  return reduce_to_ritz_vectors(system_, damping_, loading_, product(vectors_, rotation));
}

std::unique_ptr<Reduction> reduce_to_ritz_vectors(const DynamicSystem& system, const Damping& damping,
                                                  const Loading& loading, Block basis) {
  Vector masses(basis.columns());
  for (std::size_t j = 0; j < masses.size(); ++j) masses[j] = local_dot(basis.column(j), system.mass * basis.column(j));
  sum_over(system.comm(), masses);

  // Equations without mass are weighed as if they had that of the highest frequency.
  Vector scale = system.mass.diagonal();
  const Vector stiffness = system.stiffness.diagonal();
  double highest = 0;
  for (std::size_t i = 0; i < scale.size(); ++i)
    highest = std::max(highest, scale[i] > 0 ? stiffness[i] / scale[i] : 0);
  highest = max_over(system.comm(), highest);
  for (std::size_t i = 0; i < scale.size(); ++i) {
    const double mass = scale[i] > 0 ? scale[i] : stiffness[i] / highest;
    scale[i] = mass > 0 ? std::sqrt(3 / (residual_sums * mass)) : 0;  // uniform numbers have the mean square 1/3
  }
  std::vector<Vector> weights;
  std::vector<Probe> checks;
  for (std::size_t k = 0; k < residual_sums; ++k) {
    Vector& g = weights.emplace_back(scrambled_vector(system.layout, 900 + k));
    for (std::size_t i = 0; i < g.size(); ++i) g[i] *= scale[i];
    // Weights that are M-orthogonal to the basis see only what it lacks, and not the imbalance that HHT leaves in it.
    Vector amounts = inner_products(system.comm(), basis, system.mass * g);
    for (std::size_t j = 0; j < amounts.size(); ++j)
      amounts[j] = masses[j] > massless_share * masses.back() ? amounts[j] / masses[j] : 0;
    add_product(g, -1, basis, amounts);
    checks.push_back(residual_probe(system, damping, g));
  }
  std::unique_ptr<Reduction> reduction = project(system, damping, loading, std::move(basis), checks);
  for (std::size_t p = 0; p < loading.patterns.size(); ++p) {
    const Excitation& pattern = loading.patterns[p];
    for (std::size_t k = 0; k < residual_sums; ++k) {
      reduction->loading.patterns[p].probe_offsets[system.probes.size() + k] = {
          -dot(system.comm(), pattern.force, weights[k]), 0, -dot(system.comm(), pattern.link_relief, weights[k])};
    }
  }
  return reduction;
}

void ResidualMeter::take(const Motion& motion) {
  double relative = 0;
  double absolute = 0;
  for (std::size_t j = 0; j < mass_.size(); ++j) {
    if (mass_[j] == 0) continue;
    const double inertia = mass_[j] * motion.acceleration[j];
    const double internal = motion.forcing.load[j] - inertia;
    relative += inertia * motion.acceleration[j];
    absolute += internal * internal / mass_[j];
  }
  relative_ = std::max(relative_, relative);
  absolute_ = std::max(absolute_, absolute);
}

void ResidualMeter::take(const Sample& sample) {
  const std::span<const double> sums = sample.probes.last(residual_sums);
  residual_ = std::max(residual_, local_dot(sums, sums));
}

void ResidualMeter::set_state(const Vector& state) {
  residual_ = state.at(0);
  relative_ = state.at(1);
  absolute_ = state.at(2);
}

double ResidualMeter::error() const {
  // A free body has no internal force, and then its inertia alone is the measure.
  const double scale = std::min(relative_, std::max(absolute_, 1e-8 * relative_));
  return residual_ == 0 ? 0 : std::sqrt(residual_ / scale);
}

}  // namespace strutt
