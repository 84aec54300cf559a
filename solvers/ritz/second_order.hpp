#pragma once

#include "solvers/modal/krylov_space.hpp"
#include "solvers/transient/equations.hpp"

namespace strutt {

/// Arnoldi's recurrence on states of motion, (u, v) → (−K⁻¹·(C·u + M·v), u), which follows any viscous damping. A state
/// is held as coordinates in a space that takes in each new u, as in two-level orthogonal Arnoldi. It needs about
/// twice the vectors that classical damping does. Collective throughout.
class SecondOrderRecurrence {
 public:
  /// Starts from states with these displacements, and others with these velocities. The space must have no shift.
  SecondOrderRecurrence(const DynamicSystem& system, const Damping& damping, Solver& inverse, KrylovSpace& space,
                        const Block& displacements, const Block& velocities);

  /// Goes on from states with these displacements too.
  void include(const Block& displacements);
  /// False where no state is left to go on from, or the last ones have brought the space nothing.
  bool advance();

 private:
  struct State {
    Vector displacement;
    Vector velocity;
  };

  /// Takes the vectors into the space, and returns their coordinates. `forces` is K times them.
  std::vector<Vector> absorb(Block vectors, const Block& forces);
  /// Adds what is new in a state, in the norm of its strain and kinetic energy.
  void add(State state);

  const DynamicSystem& system_;
  Solver& inverse_;
  KrylovSpace& space_;
  std::vector<Term> terms_;
  std::vector<State> states_;
  int idle_steps_ = 0;
  std::size_t done_ = 0;  ///< how many of them have had their image
};

}  // namespace strutt
