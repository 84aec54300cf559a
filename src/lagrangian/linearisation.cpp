#include "lagrangian/linearisation.hpp"

#include <algorithm>
#include <cmath>

namespace strutt::lagrangian {
namespace {

constexpr double round_off = 1e-13;
/// A root's real part counts from this share of its size.
constexpr double least_ratio = 1e-9;

/// The symmetric part, or with the sign −1 the skew one.
Block part_of(const Block& a, double sign) {
  Block part(a.rows(), a.columns());
  add_scaled(part.values(), 0.5, a.values());
  add_scaled(part.values(), sign / 2, strutt::transposed(a).values());
  return part;
}

}  // namespace

Linearisation::Linearisation(const Model& model, const State& about)
    : unforced(lagrangian::unforced(model)), dynamics(unforced.model) {
  dynamics.set(about);
  find_equilibrium(dynamics);
  if (largest_of(dynamics.measure().slips) > 0) fail("a constraint keeps the model moving, so it has no equilibrium");
  freedom = freedom_of(dynamics);
  mass = congruent(dynamics.inertia(), freedom.basis);
  damping = congruent(resistance_to(dynamics, &Coordinate::velocity), freedom.basis);
  stiffness = congruent(resistance_to(dynamics, &Coordinate::position), freedom.basis);
  find_roots();
  find_kink();
}

void Linearisation::find_roots() {
  const std::size_t size = mass.rows();
  Block shapes = part_of(congruent(stiffness, freedom.normal), 1);
  eigenvalues = symmetric_eigen(shapes);
  shapes = product(freedom.normal, shapes);
  std::array<Block, 3> terms{congruent(stiffness, shapes), congruent(damping, shapes), Block(size, size)};
  const double stiffest = largest_of(terms[0].values());
  const double fastest = std::sqrt(stiffest) + largest_of(terms[1].values());
  symmetric = largest_of(part_of(terms[0], -1).values()) <= round_off * stiffest &&
              largest_of(part_of(terms[1], -1).values()) <= round_off * fastest;
  Block viscous = part_of(terms[1], 1);
  self_excited = symmetric_eigen(viscous)[0] < -round_off * fastest;

  double softest = stiffest;
  for (double& value : eigenvalues) {
    if (std::abs(value) <= round_off * stiffest / 10) value = 0;
    if (value != 0) softest = std::min(softest, std::abs(value));
  }
  // The solver inverts about 1, so the unit of time is amid the modes' and on none of their roots.
  const double unit = 0.7390851 * (stiffest > 0  ? std::sqrt(std::sqrt(softest) * std::sqrt(stiffest))
                                   : fastest > 0 ? fastest
                                                 : 1);
  for (double& value : terms[0].values()) value /= unit * unit;
  for (double& value : terms[1].values()) value /= unit;
  for (std::size_t i = 0; i < size; ++i) terms[2](i, i) = 1;

  const bool singular = !symmetric || std::ranges::count(eigenvalues, 0.0) > 0;
  growth_rate = -HUGE_VAL;
  for (const Root& found : quadratic_roots(MPI_COMM_SELF, terms, 1e300)) {
    Complex s = found.value * unit;
    if (singular && std::abs(found.value) < 1e-6) s = 0;
    if (std::abs(s.real()) <= least_ratio * std::abs(s)) s.real(0);
    if (std::abs(s.imag()) <= 1e-6 * std::abs(s)) s.imag(0);  // round-off splits a double root
    growth_rate = std::max(growth_rate, s.real());
    stability = std::max(stability, s.real() > 0    ? Stability::unstable
                                    : s == 0.0      ? Stability::neutral
                                    : s.real() == 0 ? Stability::marginal
                                                    : Stability::asymptotic);
    if (s == 0.0 || s.imag() < 0) continue;
    roots.push_back(
        {s, scaled(1 / std::sqrt(local_dot(found.vector, found.vector).real()), product(shapes, found.vector))});
  }
  std::ranges::stable_sort(roots, {}, [](const Root& root) { return std::abs(root.value); });
}

/// Holds the slopes against differences on both sides, where a force has abs, sign, step, min or max in it.
void Linearisation::find_kink() {
  const Model& model = unforced.model;
  const auto is_smooth = [](const Expr& force) { return switches_of(force, true).empty(); };
  if (std::ranges::all_of(model.equations.force, is_smooth)) return;
  const Block shapes = strutt::transposed(product(freedom.basis, freedom.normal));
  const Block inertia = dynamics.inertia();
  const double omega = roots.empty() ? 1 : std::abs(roots[0].value);
  const Vector base = dynamics.net_force();
  Dynamics moved = dynamics;
  for (std::size_t j = 0; j < 2 * model.size() && kink.empty(); ++j) {
    const std::size_t i = j / 2;
    const Variable& variable = j % 2 == 0 ? model.coordinates[i].position : model.coordinates[i].velocity;
    const Vector slopes = dynamics.net_force_slopes(variable.slot);
    const double size = 1e-8 * std::max(1.0, std::abs(dynamics.values[variable.slot]));
    for (const double step : {size, -size}) {
      moved.values = dynamics.values;
      moved.values[variable.slot] += step;
      moved.evaluate();
      Vector error = moved.net_force();
      add_scaled(error, -1, base);
      add_scaled(error, -step, slopes);
      const double miss = largest_of(product(shapes, as_block(error)).values()) / size;
      const double scale = std::sqrt(std::abs(inertia(i, i))) * omega * (j % 2 == 0 ? omega : 1);
      if (!(miss <= 1e-3 * (scale + largest_of(product(shapes, as_block(slopes)).values())))) kink = variable.name;
    }
  }
}

}  // namespace strutt::lagrangian
