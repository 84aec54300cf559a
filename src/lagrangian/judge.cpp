#include "lagrangian/judge.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace strutt::lagrangian {
namespace {

constexpr int draws = 900;
constexpr std::size_t fewest_samples = 12;
/// Of the terms that cancel, about 50,000 times their round-off.
constexpr double zero_tolerance = 1e-11;

}  // namespace

Judge::Judge(const Model& model, std::vector<Variable> family) : dynamics_(model), family_(std::move(family)) {
  std::mt19937_64 generator(1);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(generator() >> 11), -53);
  };
  const bool held = std::ranges::any_of(model.constraints, &Constraint::on_positions);
  Vector& values = dynamics_.values;
  for (int draw = 0; draw < draws; ++draw) {
    // Units are unknown, so half of the draws span eight decades. A third are positive, for roots and logarithms.
    for (const auto& [name, slot] : model.scope.slots()) {
      if (slot.role == constant) continue;
      const double size = draw % 2 == 0 ? uniform(0, 2) : std::pow(10, uniform(-4, 4));
      values[slot.index] = draw % 3 == 0 || slot.index == model.time.slot || uniform(0, 1) < 0.5 ? size : -size;
    }
    for (const Variable& parameter : family_) {
      const double given = model.scope.values()[parameter.slot];
      values[parameter.slot] = given == 0 ? uniform(0, 1) : given * uniform(0.5, 1.5);
    }
    for (const Range& range : model.domain) values[range.slot] = uniform(range.low, range.high);
    if ((!held || dynamics_.hold_positions()) && std::isfinite(dynamics_.measure().energy)) samples_.push_back(values);
  }
}

Verdict Judge::vanishes(const Exprs& expressions) {
  const Scope& scope = dynamics_.model.scope;
  if (std::ranges::all_of(expressions, &Expr::is_zero)) return {true, true, true};
  Verdict verdict;
  Tape tape(expressions, scope.slots());
  for (const Vector& sample : samples_) {
    const Vector& values = tape(sample);
    const Vector sizes = tape.magnitudes();
    if (!all_finite(values) || !all_finite(sizes)) continue;
    ++verdict.samples;
    for (std::size_t i = 0; i < values.size(); ++i)
      verdict.residual = std::max(verdict.residual, std::abs(values[i]) / sizes[i]);
    if (verdict.residual <= zero_tolerance) continue;
    dynamics_.values = sample;
    unsigned roles = of_position;
    for (const Expr& e : expressions) roles |= scope.uses(e);
    verdict.counterexample = dynamics_.state_text(roles);
    for (const Variable& parameter : family_)
      verdict.counterexample += fmt::format(", {} = {:.7g}", parameter.name, sample[parameter.slot]);
    return verdict;
  }
  verdict.holds = true;
  verdict.for_any_parameters = std::ranges::all_of(expressions, proves_zero);
  verdict.proved = verdict.for_any_parameters || std::ranges::all_of(expressions, [&](const Expr& e) {
                     try {
                       return proves_zero(scope.with_values(e, family_));
                     } catch (const AlgebraError&) {
                       return false;
                     }
                   });
  if (!verdict.proved && verdict.samples < fewest_samples) {
    fail(
        "there is no proof, and only {} of {} sampled states give a finite value; say where the model holds, with "
        "`domain` in `lagrangian`",
        verdict.samples, draws);
  }
  return verdict;
}

Vector Judge::values_of(const Expr& e) {
  Tape tape({e}, dynamics_.model.scope.slots());
  Vector values;
  for (const Vector& sample : samples_) {
    const double value = tape(sample)[0];
    if (std::isfinite(value) && std::abs(value) > 1e3 * zero_tolerance * tape.magnitudes()[0]) values.push_back(value);
  }
  return values;
}

void Judge::require_inertia() {
  std::vector<std::size_t> idle;
  int tried = 0;
  for (auto sample = samples_.begin(); sample != samples_.end() && tried < 40; ++sample) {
    dynamics_.values = *sample;
    if (!dynamics_.evaluate()) continue;
    const std::vector<std::size_t> rows = dynamics_.idle_rows();
    if (rows.empty()) return;
    if (tried++ == 0) idle = rows;
  }
  if (idle.empty()) return;
  reject(dynamics_.model.where,
         "{}. Give it a term in L, or do with fewer coordinates; for a shortest path, let t be one of them",
         singular_text(dynamics_.model, idle, "everywhere"));
}

}  // namespace strutt::lagrangian
