#include "lagrangian/description.hpp"

#include <algorithm>

namespace strutt::lagrangian {
namespace {

constexpr std::size_t most_inverted = 4;
constexpr double largest_inverse = 300;
/// A rate that is this much longer in the momenta keeps the velocities, which the lines before it give.
constexpr double longest_detour = 15;

/// Aᵀλ, with the multipliers added to the scope.
Exprs constraint_forces(const Model& model, Scope& scope) {
  Exprs forces(model.size());
  for (std::size_t k = 0; k < model.constraints.size(); ++k) {
    const Expr multiplier = scope.add_hidden(fmt::format("lambda[{}]", k + 1), of_velocity).symbol;
    for (std::size_t i = 0; i < model.size(); ++i) forces[i] = forces[i] + multiplier * model.constraints[k].row[i];
  }
  return forces;
}

/// The velocities in terms of the momenta; none where that is not to be had in a few lines.
Exprs velocities_from(const Model& model, const Exprs& momenta) {
  if (model.size() > most_inverted) return {};
  ExprMatrix inertia = model.equations.inertia;
  Exprs excess;
  for (std::size_t i = 0; i < model.size(); ++i) {
    for (Expr& entry : inertia[i]) {
      entry = simplified(entry);
      if ((model.scope.uses(entry) & of_velocity) != 0) return {};
    }
    excess.push_back(momenta[i] - model.at_rest(model.equations.momenta[i]));
  }
  Exprs velocities = solve(inertia, {excess})[0];
  for (Expr& velocity : velocities) {
    velocity = simplified(velocity);
    if (velocity.size() > largest_inverse) return {};
  }
  return velocities;
}

}  // namespace

Formulas equations_of_motion(const Model& model) {
  Scope scope = model.scope;
  const Exprs reactions = constraint_forces(model, scope);
  Formulas lines;
  for (std::size_t i = 0; i < model.size(); ++i) {
    Exprs inertia = model.equations.inertia[i];
    for (Expr& entry : inertia) entry = simplified(entry);
    const Expr left = dot(inertia, model.symbols(&Coordinate::acceleration)) +
                      simplified(model.variation(model.lagrangian, i)) +
                      simplified(derivative(model.dissipation, model.coordinates[i].velocity.symbol));
    lines.push_back(scope.text(left) + " = " + scope.text(model.forces[i] + reactions[i]));
  }
  return lines;
}

Formulas momenta_of(const Model& model) {
  Formulas lines;
  for (std::size_t i = 0; i < model.size(); ++i)
    lines.push_back(fmt::format("p[{}] = {}", model.name(i), model.text(model.equations.momenta[i])));
  return lines;
}

Formulas hamiltonian_form(const Model& model) {
  Scope scope = model.scope;
  Exprs p;
  for (std::size_t i = 0; i < model.size(); ++i)
    p.push_back(scope.add_hidden("p[" + model.name(i) + "]", of_velocity).symbol);
  const Exprs reactions = constraint_forces(model, scope);
  Exprs velocities;
  Expr energy = model.equations.energy;
  try {
    velocities = velocities_from(model, p);
    Exprs excess;
    for (std::size_t i = 0; i < velocities.size(); ++i)
      excess.push_back(p[i] - model.at_rest(model.equations.momenta[i]));
    if (!velocities.empty())
      energy = simplified(dot(excess, velocities) / 2) - simplified(model.at_rest(model.lagrangian));
  } catch (const AlgebraError&) {
    velocities.clear();
  }
  Formulas lines{"H = " + scope.text(velocities.empty() ? simplified(energy) : energy)};
  if (velocities.empty()) lines.emplace_back("with the velocities that give the momenta p");
  for (std::size_t i = 0; i < velocities.size(); ++i)
    lines.push_back(fmt::format("d {}/dt = {}", model.name(i), scope.text(velocities[i])));
  for (std::size_t i = 0; i < model.size(); ++i) {
    const Expr& q = model.coordinates[i].position.symbol;
    const Expr applied = model.equations.applied[i];
    Expr rate = simplified(derivative(model.lagrangian, q)) + applied;
    if (!velocities.empty()) {
      const Expr canonical =
          simplified(-derivative(energy, q)) + simplified(substitute(applied, model.moving_at(velocities)));
      if (canonical.size() <= rate.size() + longest_detour) rate = canonical;
    }
    lines.push_back(fmt::format("d p[{}]/dt = {}", model.name(i), scope.text(rate + reactions[i])));
  }
  return lines;
}

Formulas reduction_of(const Model& model, const Chaplygin& system) {
  Formulas lines;
  for (std::size_t k = 0; k < system.rates.size(); ++k)
    lines.push_back(fmt::format("{}_dot = {}", model.name(system.dependent[k]), model.text(system.rates[k])));
  lines.push_back("L* = " + model.text(system.reduced.lagrangian));
  for (std::size_t i = 0; i < system.force.size(); ++i)
    lines.push_back(fmt::format("force[{}] = {}", system.reduced.name(i), model.text(system.force[i])));
  return lines;
}

}  // namespace strutt::lagrangian
