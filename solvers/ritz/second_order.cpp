#include "solvers/ritz/second_order.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strutt {
namespace {

/// Round-off would keep making new states in a space that is complete.
constexpr int most_idle_steps = 8;

}  // namespace

SecondOrderRecurrence::SecondOrderRecurrence(const DynamicSystem& system, const Damping& damping, Solver& inverse,
                                             KrylovSpace& space, const Block& displacements, const Block& velocities)
    : system_(system), inverse_(inverse), space_(space), terms_(full_equations(system, damping, 1).terms) {
  include(displacements);
  for (Vector& v : absorb(velocities, system.stiffness * velocities)) add({{}, std::move(v)});
}

void SecondOrderRecurrence::include(const Block& displacements) {
  for (Vector& u : absorb(displacements, system_.stiffness * displacements)) add({std::move(u), {}});
  idle_steps_ = 0;
}

std::vector<Vector> SecondOrderRecurrence::absorb(Block vectors, const Block& forces) {
  space_.include(std::move(vectors), false);
  const Block products = space_.vectors()->products(system_.comm(), 0, space_.size(), pointers_to(forces));
  std::vector<Vector> coordinates(products.columns());
  for (std::size_t j = 0; j < products.columns(); ++j) coordinates[j] = space_.coordinates(products.column(j));
  return coordinates;
}

void SecondOrderRecurrence::add(State state) {
  state.displacement.resize(space_.size());
  state.velocity.resize(space_.size());
  double first = 0;
  double size = 0;
  for (int pass = 0;; ++pass) {
    const Vector forces = space_.energy_times(state.displacement);
    const Vector momenta = space_.mass_times(state.velocity);
    // Earlier states have fewer coordinates.
    const auto overlap = [&](const State& other) {
      return local_dot(other.displacement, forces) + local_dot(other.velocity, momenta);
    };
    size = overlap(state);
    if (pass == 0) first = size;
    if (pass == 2) break;
    for (const State& other : states_) {
      const double amount = overlap(other);
      add_scaled(state.displacement, -amount, other.displacement);
      add_scaled(state.velocity, -amount, other.velocity);
    }
  }
  if (any_over(system_.comm(), !(size > 1e-20 * first))) return;
  for (Vector* part : {&state.displacement, &state.velocity}) {
    for (double& value : *part) value /= std::sqrt(size);
  }
  states_.push_back(std::move(state));
}

bool SecondOrderRecurrence::advance() {
  const std::size_t first = std::exchange(done_, states_.size());
  const std::size_t count = done_ - first;
  if (count == 0 || idle_steps_ == most_idle_steps) return false;
  const std::size_t size = space_.size();
  Block coordinates(size, 2 * count);
  for (std::size_t j = 0; j < count; ++j) {
    std::ranges::copy(states_[first + j].displacement, coordinates.column(j).begin());
    std::ranges::copy(states_[first + j].velocity, coordinates.column(count + j).begin());
  }
  Block motions(system_.size(), 2 * count);
  space_.vectors()->add_to(motions.values(), -1, coordinates);
  Block forces = system_.mass * columns_of(motions, count, count);
  Vector image(system_.size());
  for (const Term& term : terms_) {
    for (std::size_t j = 0; j < count && term.viscosity != 0; ++j) {
      term.multiply(motions.column(j), image);
      add_scaled(forces.column(j), term.viscosity, image);
    }
  }
  Block responses = forces;
  inverse_.solve(responses);
  std::vector<Vector> found = absorb(std::move(responses), forces);
  for (std::size_t j = 0; j < count; ++j) add({std::move(found[j]), states_[first + j].displacement});
  idle_steps_ = space_.size() > size ? 0 : idle_steps_ + 1;
  return true;
}

}  // namespace strutt
