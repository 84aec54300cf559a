#include "lagrangian/invariants.hpp"

#include <algorithm>

namespace strutt::lagrangian {
namespace {

/// One velocity for each constraint, in terms of the others.
Substitutions admissible_velocities(const Model& model) {
  Substitutions solved;
  for (const Constraint& constraint : model.constraints) {
    const Expr rate = substitute(constraint.rate, solved);
    std::optional<std::pair<Expr, Expr>> pivot;
    for (const Expr& velocity : model.velocities()) {
      const Expr factor = simplified(derivative(rate, velocity));
      if (!factor.is_zero() && (!pivot || model.scope.uses(factor) < model.scope.uses(pivot->second)))
        pivot = {velocity, factor};
    }
    if (!pivot) fail("{} follows from those before it", constraint.source.label);
    const Substitutions step{{pivot->first, simplified(-substitute(rate, {{pivot->first, 0}}) / pivot->second)}};
    for (auto& earlier : solved) earlier.second = simplified(substitute(earlier.second, step));
    solved.push_back(step[0]);
  }
  return solved;
}

/// The motion in symbols, at velocities that meet the constraints.
class Flux {
 public:
  explicit Flux(const Model& model) : model_(model), admissible_(admissible_velocities(model)) {
    for (const Exprs& row : model.equations.inertia) {
      Exprs& entries = inertia_.emplace_back(substitute(row, admissible_));
      for (Expr& entry : entries) entry = simplified(entry);
    }
    constraint_forces_.resize(model.size());
    if (model.constraints.empty()) return;
    // A·W⁻¹·(force + Aᵀλ) = −drift.
    ExprMatrix rows;
    for (const Constraint& constraint : model.constraints) rows.push_back(constraint.row);
    const ExprMatrix yields = solve(inertia_, rows);
    ExprMatrix coupling;
    Exprs wanted;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      Exprs& entries = coupling.emplace_back();
      for (const Exprs& row : rows) entries.push_back(simplified(dot(yields[k], row)));
      wanted.push_back(-admitted(model.drift(model.constraints[k].rate)) -
                       dot(yields[k], substitute(model.equations.force, admissible_)));
    }
    const Exprs multipliers = solve(coupling, {wanted})[0];
    rows = transposed(rows);
    for (std::size_t i = 0; i < model.size(); ++i) constraint_forces_[i] = dot(rows[i], multipliers);
  }

  /// A function's derivatives in the coordinates and the momenta.
  struct Slopes {
    Exprs by_positions;
    Exprs by_momenta;  ///< W⁻¹·∂f/∂q̇
  };

  [[nodiscard]] Slopes slopes_of(const Expr& f) const {
    Slopes slopes{substitute(gradient(f, model_.positions()), admissible_),
                  solve(inertia_, {substitute(gradient(f, model_.velocities()), admissible_)})[0]};
    for (std::size_t j = 0; j < model_.size(); ++j) {
      Exprs turning;
      for (const Expr& p : model_.equations.momenta)
        turning.push_back(admitted(derivative(p, model_.coordinates[j].position.symbol)));
      slopes.by_positions[j] = slopes.by_positions[j] - dot(turning, slopes.by_momenta);
    }
    return slopes;
  }

  static Expr poisson(const Slopes& f, const Slopes& g) {
    return dot(f.by_positions, g.by_momenta) - dot(g.by_positions, f.by_momenta);
  }

  /// E changes with the momenta as q̇, and with the coordinates as −∂L/∂q.
  [[nodiscard]] Finding examine(const Candidate& candidate, const Slopes& f, Judge& judge) const {
    const Slopes energy{substitute(gradient(-model_.lagrangian, model_.positions()), admissible_),
                        substitute(model_.velocities(), admissible_)};
    const Expr rate = admitted(model_.drift(candidate.expression)) + dot(f.by_momenta, constraint_forces_) +
                      dot(f.by_momenta, substitute(model_.equations.force, admissible_));
    return {candidate, judge.vanishes({rate}), rate, poisson(f, energy),
            dot(f.by_momenta, substitute(gradient(model_.dissipation, model_.velocities()), admissible_))};
  }

  [[nodiscard]] Expr admitted(const Expr& e) const { return admissible_.empty() ? e : substitute(e, admissible_); }
  [[nodiscard]] const Exprs& constraint_forces() const { return constraint_forces_; }

  /// From the balance of power, which needs no inverse.
  [[nodiscard]] Finding examine_energy(Judge& judge) const {
    const Equations& equations = model_.equations;
    const Expr rate = admitted(equations.input_power - equations.dissipated_power) + constraint_power();
    return {{"E", equations.energy}, judge.vanishes({rate}), rate, 0, admitted(equations.dissipated_power)};
  }

 private:
  [[nodiscard]] Expr constraint_power() const {
    const auto stands = [](const Constraint& constraint) { return constraint.offset.is_zero(); };
    if (std::ranges::all_of(model_.constraints, stands)) return 0;
    return dot(substitute(model_.velocities(), admissible_), constraint_forces_);
  }

  const Model& model_;
  Substitutions admissible_;
  ExprMatrix inertia_;
  Exprs constraint_forces_;
};

Cyclic examine_cyclic(const Model& model, const Flux* flux, std::size_t i, Judge& judge) {
  Expr momentum = model.equations.momenta[i];
  Expr rate = model.equations.applied[i];
  if (flux != nullptr) {
    momentum = flux->admitted(momentum);
    rate = flux->admitted(rate) + flux->constraint_forces()[i];
  }
  Cyclic cyclic{i, judge.vanishes({rate}), rate, {}};
  if (cyclic.conserved.holds || momentum.is_zero()) return cyclic;
  const Expr ratio = simplified(-rate / momentum);
  const Vector values = judge.values_of(ratio);
  if (values.empty()) return cyclic;
  const auto is_the_first = [&](double value) { return std::abs(value - values[0]) <= 1e-8 * std::abs(value); };
  const Verdict proof{true, true, true};
  if (model.scope.uses(ratio) != constant &&
      (values.size() != judge.values_of(momentum).size() || !std::ranges::all_of(values, is_the_first)))
    return cyclic;
  cyclic.decay = values[0];
  cyclic.decays = model.scope.uses(ratio) == constant ? proof : Verdict{.holds = true, .samples = values.size()};
  return cyclic;
}

}  // namespace

InvariantsResult find_invariants(const Model& model, const Invariants& options) {
  Judge judge(model);
  const Flux flux(model);
  InvariantsResult result{{}, flux.examine_energy(judge), {}};
  std::vector<std::pair<std::string, Flux::Slopes>> conserved;
  for (const Candidate& candidate : options.candidates) {
    const Flux::Slopes slopes = flux.slopes_of(candidate.expression);
    if (!result.findings.emplace_back(flux.examine(candidate, slopes, judge)).conserved.holds) continue;
    for (const auto& [name, earlier] : conserved) {
      const Expr bracket = Flux::poisson(earlier, slopes);
      result.pairs.push_back({name, candidate.name, bracket, judge.vanishes({bracket})});
    }
    conserved.emplace_back(candidate.name, slopes);
  }
  return result;
}

std::vector<Cyclic> find_cyclic(const Model& model, Judge& judge) {
  std::vector<Cyclic> all;
  std::optional<Flux> flux;
  for (std::size_t i = 0; i < model.size(); ++i) {
    try {
      if (!judge.vanishes({derivative(model.lagrangian, model.coordinates[i].position.symbol)}).holds) continue;
      if (!flux && !model.constraints.empty()) flux.emplace(model);
      all.push_back(examine_cyclic(model, flux ? &*flux : nullptr, i, judge));
    } catch (const AnalysisError&) {
      continue;  // Nobody asked, so this fails nothing.
    }
  }
  return all;
}

}  // namespace strutt::lagrangian
