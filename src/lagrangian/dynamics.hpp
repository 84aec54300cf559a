#pragma once

#include "lagrangian/algebra/tape.hpp"
#include "lagrangian/model.hpp"
#include "lagrangian/numerics.hpp"

namespace strutt::lagrangian {

struct State {
  double time = 0;
  Vector positions;
  Vector velocities;
};

/// A model's equations as numbers, at one state. The model must outlive it.
class Dynamics {
 public:
  struct Measures {
    Vector momenta;
    double energy = 0;
    double rest_energy = 0;  ///< with the velocities at zero
    Vector slips;            ///< A·q̇ + b
    Vector gaps;             ///< of the constraints on positions, and 0 for the others
  };

  explicit Dynamics(const Model& the_model);

  void set(double time, const double* positions, const double* velocities);
  void set(const State& state) { set(state.time, state.positions.data(), state.velocities.data()); }
  [[nodiscard]] Vector get(Variable Coordinate::*kind) const;
  [[nodiscard]] State state() const {
    return {values[model.time.slot], get(&Coordinate::position), get(&Coordinate::velocity)};
  }
  /// "t = 1, q = 2, q_dot = 3", as far as `roles` has them.
  [[nodiscard]] std::string state_text(unsigned roles = of_state) const;

  /// Evaluates the equations. False where they have no finite value.
  bool evaluate();
  /// Also finds the accelerations and the multipliers. False where the equations are singular, too.
  bool solve();
  Measures measure();

  // These need the equations evaluated.
  [[nodiscard]] Block inertia() const;
  /// The velocities in a motion that W does not resist, round-off aside; none where it is regular.
  [[nodiscard]] std::vector<std::size_t> idle_rows();
  [[nodiscard]] Block rows() const;  ///< A
  [[nodiscard]] double offset(std::size_t constraint) const { return terms_[offsets_ + constraint]; }
  /// The x with W·x = force + Aᵀμ and A·x = target; then μ. Empty where there is none.
  [[nodiscard]] Vector respond(Vector force, const Vector& target) const;

  // These need them solved.
  [[nodiscard]] Vector constraint_forces() const;
  /// With the power of the constraints that move.
  [[nodiscard]] double input_power() const;
  [[nodiscard]] double dissipated_power() const { return terms_.back(); }
  /// W·q̈, or with a slot its derivative by that symbol, with the multipliers held. Likewise the size of its terms.
  [[nodiscard]] Vector net_force() const { return net_of(terms_, multipliers); }
  [[nodiscard]] Vector net_force_slopes(std::size_t slot) { return net_of(equations_.slopes(slot), multipliers); }
  [[nodiscard]] Vector net_force_magnitudes();
  /// The derivatives by one symbol of the accelerations and, last, of the two powers. Zero where they are not finite.
  [[nodiscard]] Vector acceleration_slopes(std::size_t slot);

  /// Moves the state onto the constraints, by the least that W measures. `gaps` are those of exact constraints.
  bool hold_positions(Vector gaps = {});
  /// Likewise for the velocities. With `momenta`, they change by no more than the constraints' impulses.
  bool hold_velocities(const Vector& momenta = {});

  /// Throws InputError where the state is outside the model's domain, W is singular, or a constraint is redundant.
  void require_regular(const Where& where, const std::string& place);
  /// Throws InputError where the state breaks a constraint by more than the rounding of typed numbers.
  void require_admissible(const Where& where, const std::string& place);

  const Model& model;
  Vector values;  ///< by slot
  Vector multipliers;

 private:
  [[nodiscard]] Vector net_of(const Vector& terms, const Vector& weights) const;

  std::size_t size_;
  std::size_t count_;  ///< of constraints
  // Where the parts start among the terms, after W.
  std::size_t forces_;
  std::size_t rows_;
  std::size_t offsets_;
  Tape equations_;
  Tape measures_;
  Vector terms_;
};

/// "∂²L/∂q̇² is singular…", with the velocities that it does not resist.
std::string singular_text(const Model& model, const std::vector<std::size_t>& rows, const std::string& place);

}  // namespace strutt::lagrangian
