#include "solvers/modal/modes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/error.hpp"
#include "linalg/memo.hpp"
#include "solvers/modal/eigenvectors.hpp"

namespace strutt {
namespace {

constexpr double krylov_tolerance = 1e-10;

/// Round-off spreads many rigid-body modes into a cluster that the iteration cannot resolve, and need not.
constexpr double cluster_tolerance = 1e-6;

/// The dense path costs the cube of this.
constexpr std::size_t most_dense_dofs = 5000;

double count_massive_dofs(const DynamicSystem& system) {
  return sum_over(system.comm(),
                  static_cast<double>(std::ranges::count_if(system.mass.diagonal(), [](double m) { return m > 0; })));
}

/// Far below the elastic eigenvalues of most models, and far above the round-off of a rigid-body mode's.
double small_shift(const DynamicSystem& system) {
  const Vector mass = system.mass.diagonal();
  const Vector stiffness = system.stiffness.diagonal();
  std::array<double, 2> sums{};
  for (std::size_t i = 0; i < mass.size(); ++i) {
    sums[0] += mass[i];
    sums[1] += mass[i] > 0 ? std::abs(stiffness[i]) : 0;
  }
  sum_over(system.comm(), sums);
  return sums[1] > 0 ? 1e-8 * sums[1] / sums[0] : 1;
}

/// Adds vectors to the modes: M-orthonormal, each with its Rayleigh quotient, and all in ascending order. Low modes
/// come first, as the error of a high one lies mostly along them.
void adopt(const ShiftedProblem& problem, const Block& vectors, Modes& modes) {
  const DynamicSystem& system = problem.system;
  const Vector diagonal = system.stiffness.diagonal();
  Block shapes = modes.count() > 0 ? std::move(modes.shapes) : Block(system.size(), 0);
  Vector omega = modes.omega;
  for (std::size_t j = 0; j < vectors.columns(); ++j) {
    Vector shape(vectors.column(j).begin(), vectors.column(j).end());
    for (int pass = 0; pass < 2; ++pass) {
      add_product(shape, -1, shapes, inner_products(system.comm(), shapes, system.mass * shape));
    }
    const double size = std::sqrt(dot(system.comm(), shape, system.mass * shape));
    double scale = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      shape[i] /= size;
      scale += std::abs(diagonal[i]) * shape[i] * shape[i];
    }
    scale = sum_over(system.comm(), scale);
    const double value = dot(system.comm(), shape, system.stiffness * shape);
    const double round_off = problem.shift > 0 ? std::max(null_energy_ratio * scale, 1e-10 * problem.shift) : 0;
    if (!(value >= -100 * round_off))
      fail("a mode has the eigenvalue {:g}: the stiffness or the mass is not positive", value);
    omega.push_back(value <= round_off ? 0 : std::sqrt(value));
    append_columns(shapes, as_block(shape));
  }
  std::vector<std::size_t> order(omega.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return omega[a] < omega[b]; });
  modes = {};
  modes.shapes = Block(system.size(), order.size());
  for (const std::size_t j : order) {
    std::ranges::copy(shapes.column(j), modes.shapes.column(modes.count()).begin());
    modes.omega.push_back(omega[j]);
  }
}

/// Drops the modes above the `count`th and its repetitions.
void keep_lowest(Modes& modes, std::size_t count) {
  while (count < modes.count() && modes.omega[count] <= modes.omega[count - 1] * (1 + repeated_mode_tolerance / 2))
    ++count;
  if (count >= modes.count()) return;
  modes.omega.resize(count);
  modes.shapes.resize_columns(count);
  modes.complete = false;
}

Block purified(const ShiftedProblem& problem, const Block& vectors) {
  Block result = problem.system.mass * vectors;
  problem.inverse.solve(result);
  return result;
}

/// The lowest modes by Krylov iteration, or nothing where it breaks down or the model has too few DOFs with mass.
/// One Krylov space holds one copy of a repeated value, so the rest of the space is searched again until its lowest
/// eigenvalue lies above the last mode.
std::optional<Modes> krylov_modes(const ShiftedProblem& problem, std::size_t count, double massive_dofs) {
  // Mass off a master's centre can leave M with half the rank that its diagonal suggests.
  const auto has_room = [&](std::size_t held, std::size_t more) {
    const double rank = massive_dofs / (problem.system.mass_may_be_singular ? 2 : 1);
    return static_cast<double>(held + 2 * more + 24) <= rank;
  };
  Modes modes;
  std::uint64_t seed = 100;
  double accuracy = krylov_tolerance;
  for (std::size_t more = count, extra = 1;; more = extra *= 2) {
    if (!has_room(modes.count(), more)) return std::nullopt;
    Eigenpairs pairs = krylov_pairs(problem, more, modes.shapes, accuracy, ++seed);
    if (pairs.values.size() < more && problem.shift > 0 && accuracy < cluster_tolerance) {
      accuracy = cluster_tolerance;
      pairs = krylov_pairs(problem, more, modes.shapes, accuracy, ++seed);
    }
    if (pairs.values.empty()) return std::nullopt;
    adopt(problem, purified(problem, pairs.vectors), modes);
    if (modes.count() < count) continue;
    const std::size_t found = modes.count();
    Modes wanted = modes;
    keep_lowest(wanted, count);
    const double last = std::pow(wanted.omega.back(), 2) + problem.shift;
    const auto lowest_left = [&](double tolerance) {
      const Eigenpairs next = krylov_pairs(problem, 1, modes.shapes, tolerance, ++seed);
      return next.values.empty() ? 0 : (next.values[0] + problem.shift) / last - 1;
    };
    // A rough value settles most cases.
    constexpr double rough = 1e-3;
    if (has_room(found, 1) &&
        (lowest_left(rough) > 4 * rough || (wanted.omega.back() > 0 && lowest_left(1e-9) > repeated_mode_tolerance)))
      return wanted;
  }
}

Memo::Inputs inputs_of_modes(const DynamicSystem& system) {
  return {"modes", system.layout, {system.stiffness, system.mass}};
}

/// Those of another case of a sweep with the same K and M, cut to what a solution for `count` would give.
std::optional<Modes> recalled_modes(const DynamicSystem& system, std::size_t count) {
  Memo* memo = Memo::of(system.comm());
  const std::shared_ptr<Modes> kept = memo == nullptr ? nullptr : memo->recall<Modes>(inputs_of_modes(system));
  if (!kept || (kept->count() < count && !kept->complete)) return std::nullopt;
  Modes modes = *kept;
  keep_lowest(modes, count);
  return modes;
}

void check_residuals(const DynamicSystem& system, const Modes& modes) {
  const Vector stiffness = system.stiffness.diagonal();
  const Vector mass = system.mass.diagonal();
  const double top = std::pow(modes.omega.back(), 2);
  for (std::size_t j = 0; j < modes.count() && top > 0; ++j) {
    const std::span<const double> shape = modes.shapes.column(j);
    const double value = std::pow(modes.omega[j], 2);
    Vector residual = system.stiffness * shape;
    add_scaled(residual, -value, system.mass * shape);
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const double weight = std::abs(stiffness[i]) + top * mass[i];
      sums[0] += residual[i] * residual[i] / weight;
      sums[1] += weight * shape[i] * shape[i];
    }
    sum_over(system.comm(), sums);
    if (const double error = std::sqrt(sums[0] / sums[1]); !(error < 1e-4)) {
      fail(
          "mode {} has a relative residual of {:.1e}; the model's stiffnesses or masses lie too far apart, so "
          "replace very stiff members by constraints or ask for fewer modes",
          j + 1, error);
    }
  }
}

}  // namespace

const std::string& SystemCache::stiffness_fault() {
  if (std::exchange(checked_, true)) return fault_;
  CheckedFactor factor = factor_checked(system_.layout, system_.stiffness);
  stiffness_ = std::move(factor.solver);
  buckled_ = factor.indefinite;
  if (buckled_) {
    fault_ = "the stiffness matrix is not positive definite; with P-delta, the loads are beyond the buckling load";
  } else if (!stiffness_) {
    fault_ = fmt::format("nothing resists a motion of {}: the model is a mechanism or lacks supports",
                         system_.describe(factor.free_key));
  }
  return fault_;
}

Solver& SystemCache::stiffness_solver() {
  if (!stiffness_fault().empty()) fail("{}", fault_);
  if (!stiffness_) stiffness_ = factor_definite(system_.layout, system_.stiffness);
  return *stiffness_;
}

std::pair<Solver&, double> SystemCache::shifted_solver() {
  if (!stiffness_fault().empty() && !shifted_) {
    if (buckled_) fail("{}", fault_);
    shift_ = small_shift(system_);
    CheckedFactor factor =
        factor_checked(system_.layout, sum_of(system_.layout, {{1, system_.stiffness}, {shift_, system_.mass}}));
    if (factor.indefinite) fail("the mass matrix is not positive semi-definite");
    if (!factor.solver) {
      fail("a motion of {} meets neither stiffness nor mass; support it, or give it mass",
           system_.describe(factor.free_key));
    }
    shifted_ = std::move(factor.solver);
  }
  return {shifted_ ? *shifted_ : stiffness_solver(), shift_};
}

const Modes& SystemCache::modes(std::size_t count) {
  if (modes_.count() >= count || modes_.complete) return modes_;
  if (std::optional<Modes> kept = recall_modes ? recall_modes(count) : std::nullopt) return modes_ = std::move(*kept);
  const double massive_dofs = count_massive_dofs(system_);
  if (massive_dofs == 0) fail("no free DOF has mass, so there are no modes; give a material a density, or add masses");
  const auto [inverse, shift] = shifted_solver();
  const ShiftedProblem problem{system_, inverse, shift};
  std::optional<Modes> found = recalled_modes(system_, count);
  const bool recalled = found.has_value();
  if (!recalled) found = krylov_modes(problem, count, massive_dofs);
  if (!found) {
    if (massive_dofs > most_dense_dofs) {
      fail("the eigensolver could not find {} modes among {} DOFs with mass; ask for fewer", count, massive_dofs);
    }
    found = Modes();
    adopt(problem, dense_pairs(problem).vectors, *found);
    found->complete = true;
    keep_lowest(*found, count);
  }
  check_residuals(system_, *found);
  if (Memo* memo = Memo::of(system_.comm()); memo != nullptr && !recalled)
    memo->keep(inputs_of_modes(system_), std::make_shared<Modes>(*found));
  make_canonical(system_, *found);
  if (keep_modes) keep_modes(count, *found);
  return modes_ = std::move(*found);
}

void SystemCache::release_factors() {
  stiffness_.reset();
  shifted_.reset();
}

double mass_ratio(const DynamicSystem& system, const Modes& modes, std::size_t mode, int axis) {
  const double mass = system.directions[axis].free_mass;
  return mass > 0 ? std::pow(modes.participation[axis][mode], 2) / mass : 0;
}

}  // namespace strutt
