#include "lagrangian/model.hpp"

#include <algorithm>

#include "lagrangian/algebra/tape.hpp"

namespace strutt::lagrangian {
namespace {

/// Terms and factors that the second derivatives of L may have to go through.
constexpr double most_effort = 2e7;

bool is_exact(const Model& model, const Constraint& constraint) {
  const Exprs q = model.positions();
  const Exprs& row = constraint.row;
  for (std::size_t i = 0; i < q.size(); ++i) {
    if (!proves_zero(model.by_time(row[i]) - derivative(constraint.offset, q[i]))) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if (!proves_zero(derivative(row[i], q[j]) - derivative(row[j], q[i]))) return false;
    }
  }
  return true;
}

void derive_constraint(const Model& model, Constraint& constraint) {
  const Source& source = constraint.source;
  constraint.on_positions = (model.scope.uses(constraint.given) & of_velocity) == 0;
  constraint.rate = constraint.on_positions ? model.drift(constraint.given) : constraint.given;
  constraint.row = gradient(constraint.rate, model.velocities());
  for (std::size_t i = 0; i < model.size(); ++i) {
    Expr& entry = constraint.row[i];
    if ((model.scope.uses(entry) & of_velocity) != 0) entry = simplified(entry);
    if ((model.scope.uses(entry) & of_velocity) != 0)
      reject(source.where, "{} is not linear in {}_dot, and it must be linear in the velocities", source.label,
             model.name(i));
  }
  if (std::ranges::all_of(constraint.row, &Expr::is_zero))
    reject(source.where, "{} holds no coordinate and no velocity", source.label);
  for (const Expr& jump : switches_of(constraint.given, false)) {
    if ((model.scope.uses(jump) & of_velocity) != 0)
      reject(source.where, "{} jumps with a velocity, and it must be linear in them", source.label);
  }
  constraint.offset = model.at_rest(constraint.rate);
  constraint.exact = constraint.on_positions || is_exact(model, constraint);
}

}  // namespace

Exprs Model::symbols(Variable Coordinate::*kind) const {
  Exprs all;
  for (const Coordinate& coordinate : coordinates) all.push_back((coordinate.*kind).symbol);
  return all;
}

Substitutions Model::moving_at(const Exprs& values) const {
  Substitutions all;
  for (std::size_t i = 0; i < size(); ++i) all.emplace_back(coordinates[i].velocity.symbol, values[i]);
  return all;
}

Expr Model::by_time(const Expr& e) const {
  Exprs terms{derivative(e, time.symbol)};
  for (const Signal& signal : signals) {
    for (std::size_t k = 1; k < signal.rates.size(); ++k)
      terms.push_back(derivative(e, signal.rates[k - 1].symbol) * signal.rates[k].symbol);
  }
  return sum(terms);
}

Expr Model::drift(const Expr& e) const { return by_time(e) + dot(gradient(e, positions()), velocities()); }

Expr Model::variation(const Expr& e, std::size_t i) const {
  return drift(derivative(e, coordinates[i].velocity.symbol)) - derivative(e, coordinates[i].position.symbol);
}

void Model::derive() {
  const Exprs v = velocities();
  Equations derived;
  derived.momenta = gradient(lagrangian, v);
  double effort = 0;
  for (const Expr& momentum : derived.momenta) effort += momentum.size() * static_cast<double>(size());
  if (effort > most_effort) throw AlgebraError("its second derivatives would pass the limit of size");
  const Exprs resistance = gradient(dissipation, v);
  derived.inertia.assign(size(), Exprs(size()));
  for (std::size_t i = 0; i < size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      derived.inertia[i][j] = derived.inertia[j][i] = derivative(derived.momenta[i], v[j]);
    derived.applied.push_back(forces[i] - resistance[i]);
    derived.force.push_back(derived.applied[i] - variation(lagrangian, i));
  }
  derived.energy = dot(v, derived.momenta) - lagrangian;
  derived.input_power = dot(v, forces) - by_time(lagrangian);
  derived.dissipated_power = dot(v, resistance);
  equations = std::move(derived);
  for (Constraint& constraint : constraints) derive_constraint(*this, constraint);
}

void Model::set_time(std::vector<double>& values, double t) const {
  values[time.slot] = t;
  for (const Signal& signal : signals) {
    const std::vector<double>& times = signal.history->times();
    const std::vector<double>& samples = signal.history->values();
    const std::size_t next = std::ranges::upper_bound(times, t) - times.begin();
    const bool inside = next > 0 && next < times.size();
    const std::array<double, 3> integrals = signal.history->at(t);
    auto rate = signal.rates.rbegin();
    values[rate->slot] = inside ? (samples[next] - samples[next - 1]) / (times[next] - times[next - 1]) : 0;
    for (std::size_t k = 0; ++rate != signal.rates.rend(); ++k) values[rate->slot] = integrals[k];
  }
}

std::vector<double> Model::switch_times(const Exprs& expressions, double from, double to, long scan) const {
  Exprs switches;
  for (const Expr& e : expressions) {
    for (const Expr& one : switches_of(e, true)) {
      if (scope.uses(one) == of_time) switches.push_back(one);
    }
  }
  if (switches.empty()) return {};
  Tape tape(switches, scope.slots());
  std::vector<double> values = scope.values();
  const auto sides_at = [&](double t) {
    set_time(values, t);
    std::vector<char> sides;
    for (const double value : tape(values)) sides.push_back(value >= 0 ? 1 : 0);
    return sides;
  };
  std::vector<double> times;
  double left = from;
  std::vector<char> sides = sides_at(from);
  for (long i = 1; i <= scan; ++i) {
    const double end = from + (to - from) * static_cast<double>(i) / static_cast<double>(scan);
    // Each pass finds one switch, and as many may lie in one interval as there are functions.
    for (std::size_t pass = 0; pass < switches.size() && sides_at(end) != sides; ++pass) {
      double right = end;
      for (int halving = 0; halving < 60; ++halving)
        (sides_at((left + right) / 2) == sides ? left : right) = (left + right) / 2;
      sides = sides_at(left = right);
      if (right < to) times.push_back(right);
    }
    sides = sides_at(left = end);
  }
  return times;
}

}  // namespace strutt::lagrangian
