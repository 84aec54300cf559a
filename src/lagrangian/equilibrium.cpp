#include "lagrangian/equilibrium.hpp"

#include <algorithm>
#include <cmath>

namespace strutt::lagrangian {
namespace {

constexpr int most_iterations = 200;
constexpr int substeps = 24;

Vector times(const Block& a, std::span<const double> x) {
  Vector y(a.rows());
  add_product(y, 1, a, x);
  return y;
}

/// Goes from `start` by `change`, turning with the constraints on the way, and solves there.
bool travel(Dynamics& dynamics, State start, const Vector& change) {
  bool sound = true;
  const auto heading = [&](double ahead, const Vector& slope) {
    State state = start;
    add_scaled(state.positions, ahead / substeps, slope);
    dynamics.set(state);
    const Vector excess =
        dynamics.evaluate() ? dynamics.respond(Vector(change.size()), times(dynamics.rows(), change)) : Vector();
    Vector allowed = change;
    sound = sound && !excess.empty();
    if (sound) add_scaled(allowed, -1, {excess.data(), change.size()});
    return allowed;
  };
  if (dynamics.model.constraints.empty()) add_scaled(start.positions, 1, change);
  for (int step = 0; step < substeps && !dynamics.model.constraints.empty(); ++step) {
    // The classical Runge-Kutta rule.
    Vector slope = change;
    Vector mean(change.size());
    for (const auto& [ahead, weight] : {std::pair{0.0, 1.0}, {0.5, 2.0}, {0.5, 2.0}, {1.0, 1.0}})
      add_scaled(mean, weight / 6, slope = heading(ahead, slope));
    add_scaled(start.positions, 1.0 / substeps, mean);
  }
  dynamics.set(start);
  return sound && dynamics.hold_positions() && dynamics.solve();
}

}  // namespace

Unforced unforced(const Model& model) {
  Unforced result{model, Exprs(model.size())};
  Substitutions silence;
  for (const Signal& signal : model.signals) {
    for (const Variable& rate : signal.rates) silence.emplace_back(rate.symbol, 0);
  }
  std::set<std::string> constants;
  for (const Variable& parameter : model.scope.parameters()) constants.insert(parameter.name);
  const auto note = [&](const Expr& e) {
    result.frozen = result.frozen || !Model::ignores(substitute(e, silence), model.time.symbol);
  };
  // The records keep their symbols, for a harmonic analysis to shake them, and have the value zero.
  result.model.signals.clear();
  for (std::size_t i = 0; i < model.size(); ++i) {
    Expr& force = result.model.equations.force[i];
    Exprs kept;
    for (const Expr& term : terms_of(force, constants)) {
      if (model.scope.uses(term) == of_time && term.symbols().contains(model.time.name)) {
        result.left_out[i] = result.left_out[i] + term;
      } else {
        kept.push_back(term);
      }
    }
    note(force = sum(kept));
    for (const Expr& entry : model.equations.inertia[i]) note(entry);
  }
  for (const Constraint& constraint : model.constraints) note(constraint.rate);
  return result;
}

Freedom freedom_of(const Dynamics& dynamics) {
  NullSpace space = null_space(dynamics.rows());
  if (space.redundant_row) fail("the constraints are not independent at {}", dynamics.state_text(of_position));
  Block factor = congruent(dynamics.inertia(), space.basis);
  if (!singular_rows(factor).empty() || !cholesky_in_place(factor))
    fail("∂²L/∂q̇² is not positive at {}, so there are no modes; L is the kinetic less the potential energy",
         dynamics.state_text(of_position));
  Block normal(factor.rows(), factor.rows());
  for (std::size_t j = 0; j < factor.rows(); ++j) {
    normal(j, j) = 1;
    for (std::size_t i = 0; i < j; ++i) factor(i, j) = 0;
  }
  solve_in_place(strutt::transposed(factor), normal.values());
  return {std::move(space.free), std::move(space.basis), normal};
}

Block resistance_to(Dynamics& dynamics, Variable Coordinate::*kind) {
  const Model& model = dynamics.model;
  Block matrix(model.size(), model.size());
  for (std::size_t j = 0; j < model.size(); ++j)
    add_scaled(matrix.column(j), -1, dynamics.net_force_slopes((model.coordinates[j].*kind).slot));
  if (!all_finite(matrix.values()))
    fail("the forces have no finite slope at {}, so they cannot be linearised", dynamics.state_text(of_position));
  return matrix;
}

void find_equilibrium(Dynamics& dynamics) {
  if (!dynamics.hold_positions() || !dynamics.solve())
    fail("the equations cannot be solved at {}", dynamics.state_text(of_position));
  const std::string origin = dynamics.state_text(of_position);
  Vector reach(dynamics.model.size());
  double first_residual = 0;
  for (int iteration = 0;; ++iteration) {
    State state = dynamics.state();
    const Freedom freedom = freedom_of(dynamics);
    Block shapes = product(freedom.basis, freedom.normal);
    const Block stiffness = congruent(resistance_to(dynamics, &Coordinate::position), shapes);
    const auto residual = [&] { return times(strutt::transposed(shapes), dynamics.net_force()); };
    const Vector newton = least_squares(stiffness, residual());
    const double size = largest_of(newton);
    if (iteration == 0) first_residual = largest_of(residual());

    // The step doubles for as long as the linear model holds, so that it cannot leap to another equilibrium.
    const auto go = [&](double share) {
      Vector change(reach.size());
      add_product(change, share, shapes, newton);
      return travel(dynamics, state, change);
    };
    const auto holds = [&](double share) {
      if (!go(share)) return false;
      Vector error = least_squares(stiffness, residual());
      add_scaled(error, share - 1, newton);
      return largest_of(error) <= 0.4 * share * size;
    };
    double share = size > 0 && iteration < most_iterations ? 1.0 / 32 : 0;
    while (share > 1e-12 && !holds(share)) share /= 4;
    while (share > 1e-12 && share < 1 && holds(2 * share)) share *= 2;
    if (share > 1e-12 && go(share)) {
      State next = dynamics.state();
      for (std::size_t i = 0; i < reach.size(); ++i) {
        reach[i] = std::max(reach[i], std::abs(state.positions[i]));
        if (std::abs(next.positions[i]) < 1e-14 * reach[i]) next.positions[i] = 0;
      }
      dynamics.set(next);
      if (dynamics.solve() && next.positions != state.positions) continue;
    }

    dynamics.set(state);
    dynamics.solve();
    const double left = largest_of(residual());
    for (double& value : shapes.values()) value = std::abs(value);
    const double terms = largest_of(times(strutt::transposed(shapes), dynamics.net_force_magnitudes()));
    if (left <= 1e-11 * terms || left <= 1e-14 * first_residual) return;
    fail("no equilibrium was found from {}; the search ended at {}. If there is one, start nearer to it with `about`",
         origin, dynamics.state_text(of_position));
  }
}

}  // namespace strutt::lagrangian
