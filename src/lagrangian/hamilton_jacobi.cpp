#include "lagrangian/hamilton_jacobi.hpp"

#include <algorithm>
#include <cmath>

namespace strutt::lagrangian {
namespace {

/// Holds a path against the motion that the full equations give from the same start.
class Comparison {
 public:
  Comparison(const Model& model, const State& start, double tolerance, Steps steps)
      : motion_(model, start, tolerance, steps), start_(start.positions), ranges_(model.size()), gaps_(model.size()) {}

  void add(const State& state) {
    const Vector positions = motion_.at(state.time).get(&Coordinate::position);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      ranges_[i] = std::max({ranges_[i], std::abs(positions[i] - start_[i]), 1e-3 * std::abs(start_[i])});
      gaps_[i] = std::max(gaps_[i], std::abs(positions[i] - state.positions[i]));
    }
  }

  [[nodiscard]] double deviation() const {
    double worst = 0;
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      if (gaps_[i] > 0)
        worst = std::max(worst, gaps_[i] / std::max({ranges_[i], 1e-3 * largest_of(ranges_), gaps_[i]}));
    }
    return worst;
  }

 private:
  Motion motion_;
  Vector start_;
  Vector ranges_;
  Vector gaps_;
};

void show(Dynamics& dynamics, const State& state, const PathObserver& observe) {
  dynamics.set(state);
  if (!dynamics.solve()) fail("the equations have no finite value at {}", dynamics.state_text());
  observe(dynamics);
}

}  // namespace

FieldVerdict check_field(const HamiltonJacobi& options) {
  const Model& model = options.model;
  const Substitutions moving = model.moving_at(options.field);
  const Exprs q = model.positions();
  FieldVerdict verdict{
      substitute(model.equations.momenta, moving), substitute(model.equations.energy, moving), {}, {}, {}};
  const Exprs& p = verdict.momenta;
  Exprs curls;
  for (std::size_t i = 0; i < q.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) curls.push_back(derivative(p[i], q[j]) - derivative(p[j], q[i]));
    verdict.residuals.push_back(derivative(verdict.energy, q[i]) + model.by_time(p[i]) -
                                substitute(model.equations.applied[i], moving));
  }
  Judge judge(model, options.family);
  verdict.closed = judge.vanishes(curls);
  curls.insert(curls.end(), verdict.residuals.begin(), verdict.residuals.end());
  verdict.solves = verdict.closed.holds ? judge.vanishes(curls) : verdict.closed;
  return verdict;
}

double follow_field(const HamiltonJacobi& options, const PathObserver& observe) {
  const Model& model = options.model;
  const std::size_t size = model.size();
  Dynamics dynamics(model);
  Tape field(options.field, model.scope.slots());
  const auto state_at = [&](const double* y) {
    dynamics.set(y[0], y + 1, y + 1);  // The field does not read the velocities.
    return State{y[0], {y + 1, y + 1 + size}, field(dynamics.values)};
  };
  const auto rates = [&](const double* y, double* slopes) {
    std::ranges::copy(state_at(y).velocities, slopes + 1);
    return true;
  };
  Vector start = options.start.value_or(State()).positions;
  start.insert(start.begin(), 0);
  Integrator integrator({size, 0, rates}, start, options.tolerance, options.steps.end());
  Comparison comparison(model, state_at(start.data()), options.tolerance, options.steps);
  for (long step = 0; step <= options.steps.count; ++step) {
    try {
      integrator.advance_to(options.steps.dt * static_cast<double>(step));
    } catch (const Stalled& stalled) {
      dynamics.set(state_at(integrator.y.data()));
      fail("the field cannot be followed beyond {}: {}; shorten `duration`", dynamics.state_text(), stalled.what());
    }
    const State state = state_at(integrator.y.data());
    comparison.add(state);
    show(dynamics, state, observe);
  }
  return comparison.deviation();
}

Solution solve_field(const HamiltonJacobi& options, const PathObserver& observe) {
  const Model& model = options.model;
  const Routh& routh = options.routh;
  const State start = options.start.value_or(State());
  Dynamics full(model);
  full.set(start);
  const Vector first = Tape({routh.meanings[0], model.drift(routh.meanings[0])}, model.scope.slots())(full.values);
  const double way = first[1] > 0 ? 1 : -1;

  // In one coordinate the equation is X·dX/dq = q̈(q, X). The unknowns, over the distance travelled, are 1 + ln(X/X₀),
  // which keeps the digits of a velocity that dies away, then ∫p·dq, the time and the full coordinates.
  Dynamics reduced(routh.reduced);
  Tape lift(routh.velocities, model.scope.slots());
  const auto place = [&](const double* y) {
    const std::array<double, 2> state{first[0] + way * y[0], first[1] * std::exp(y[1] - 1)};
    reduced.set(0, state.data(), &state[1]);
    return state;
  };
  const auto rates = [&](const double* y, double* slopes) {
    const double velocity = place(y)[1];
    if (!reduced.solve()) return false;
    slopes[1] = way * reduced.get(&Coordinate::acceleration)[0] / (velocity * velocity);
    slopes[2] = way * reduced.measure().momenta[0];
    slopes[3] = way / velocity;
    std::ranges::transform(lift(reduced.values), slopes + 4, [&](double rate) { return rate * slopes[3]; });
    return true;
  };
  Vector y{0, 1, 0, 0};
  y.insert(y.end(), start.positions.begin(), start.positions.end());
  const double length = way * (options.to - first[0]);
  Integrator integrator({.positions = y.size() - 1, .rates = rates, .least_share = 1e-8}, y, options.tolerance, length);

  Solution solution;
  std::vector<State> states;
  for (long step = 0; step <= options.steps.count; ++step) {
    try {
      integrator.advance_to(length * static_cast<double>(step) / static_cast<double>(options.steps.count));
    } catch (const Stalled& stalled) {
      solution.turns = std::abs(place(integrator.y.data())[1]) < 1e-3 * largest_of(solution.velocity);
      if (solution.turns) break;
      fail("the solution cannot be continued beyond {}: {}", reduced.state_text(), stalled.what());
    }
    const auto [position, velocity] = place(integrator.y.data());
    solution.coordinate.push_back(position);
    solution.velocity.push_back(velocity);
    solution.momentum.push_back(reduced.measure().momenta[0]);
    solution.action.push_back(integrator.y[2]);
    states.push_back({integrator.y[3], {integrator.y.begin() + 4, integrator.y.end()}, lift(reduced.values)});
  }
  if (states.size() < 2) fail("the velocity comes to zero within the first step; bring `to` nearer");
  Comparison comparison(model, start, options.tolerance, {states.back().time, 1});
  for (const State& state : states) {
    comparison.add(state);
    show(full, state, observe);
  }
  solution.deviation = comparison.deviation();
  return solution;
}

}  // namespace strutt::lagrangian
