#include "lagrangian/chaplygin.hpp"

#include <algorithm>

namespace strutt::lagrangian {
namespace {

constexpr std::size_t most_dependent = 6;
constexpr int most_choices = 100;

ExprMatrix columns_at(const Model& model, const std::vector<std::size_t>& coordinates) {
  ExprMatrix matrix;
  for (const Constraint& constraint : model.constraints) {
    Exprs& row = matrix.emplace_back();
    for (const std::size_t i : coordinates) row.push_back(constraint.row[i]);
  }
  return matrix;
}

std::vector<std::size_t> choose_dependent(const Model& model) {
  const std::vector<std::size_t> candidates = ignorable_coordinates(model);
  if (candidates.size() < model.constraints.size()) return {};
  std::vector<char> taken(candidates.size());
  std::fill_n(taken.begin(), model.constraints.size(), 1);
  std::vector<std::size_t> fallback;
  int tried = 0;
  do {
    std::vector<std::size_t> choice;
    for (std::size_t k = 0; k < taken.size(); ++k) {
      if (taken[k] != 0) choice.push_back(candidates[k]);
    }
    const Expr whole = simplified(determinant(columns_at(model, choice)));
    if (whole.is_zero()) continue;
    if (model.scope.uses(whole) == constant) return choice;
    if (fallback.empty()) fallback = choice;
  } while (++tried < most_choices && std::prev_permutation(taken.begin(), taken.end()));
  return fallback;
}

}  // namespace

std::vector<std::size_t> ignorable_coordinates(const Model& model) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < model.size(); ++i) {
    const Expr& q = model.coordinates[i].position.symbol;
    const auto is_free = [&](const Constraint& constraint) { return Model::ignores(constraint.given, q); };
    if (std::ranges::all_of(model.constraints, is_free) && Model::ignores(model.lagrangian, q)) found.push_back(i);
  }
  return found;
}

std::optional<Chaplygin> reduce_chaplygin(const Model& model, std::vector<std::size_t> dependent) {
  if (model.constraints.empty() || model.constraints.size() > most_dependent) return std::nullopt;
  if (dependent.empty()) dependent = choose_dependent(model);
  if (dependent.empty() || proves_zero(determinant(columns_at(model, dependent)))) return std::nullopt;

  Substitutions rates;
  for (const std::size_t a : dependent) rates.emplace_back(model.coordinates[a].velocity.symbol, 0);
  Exprs rests;
  for (const Constraint& constraint : model.constraints) rests.push_back(-substitute(constraint.rate, rates));
  Chaplygin system{dependent, solve(columns_at(model, dependent), {rests})[0], {}, model};
  for (std::size_t k = 0; k < dependent.size(); ++k) rates[k].second = system.rates[k] = simplified(system.rates[k]);

  Model& reduced = system.reduced;
  reduced.coordinates.clear();
  reduced.forces.clear();
  reduced.constraints.clear();
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (std::ranges::count(dependent, i) > 0) continue;
    reduced.coordinates.push_back(model.coordinates[i]);
    reduced.forces.push_back(model.forces[i]);
  }
  for (std::size_t i = 0; i < reduced.size(); ++i) {
    Expr force;
    for (std::size_t k = 0; k < dependent.size(); ++k) {
      force = force + model.equations.momenta[dependent[k]] * reduced.variation(system.rates[k], i);
      const Expr gearing = derivative(system.rates[k], reduced.coordinates[i].velocity.symbol);
      reduced.forces[i] = reduced.forces[i] + gearing * model.forces[dependent[k]];
    }
    system.force.push_back(simplified(substitute(force, rates)));
    reduced.forces[i] = substitute(reduced.forces[i], rates) + system.force[i];
  }
  reduced.lagrangian = simplified(substitute(model.lagrangian, rates));
  reduced.dissipation = substitute(model.dissipation, rates);
  reduced.derive();
  return system;
}

}  // namespace strutt::lagrangian
