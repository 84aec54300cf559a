#pragma once

#include <optional>

#include "linalg/solver.hpp"
#include "system/system.hpp"

namespace strutt {

/// Solves with a mass matrix that may be singular. Motions without mass follow the rest as the matrix `resistance`
/// dictates: with K, that is static condensation. Collective throughout.
class Inertia {
 public:
  Inertia(const DynamicSystem& system, Matrix resistance);

  /// The a with M·a = force, for a force that no massless motion feels.
  Vector accelerate(const Vector& force);

  /// The massless motion that takes up, against `resistance`, what such motions feel of the force.
  Vector relax(const Vector& force);

  [[nodiscard]] const Matrix& resistance() const { return resistance_; }

 private:
  [[nodiscard]] Vector conjugate_gradients(const Vector& force) const;
  /// What relax() gives for a lumped mass, without a factor. Nothing for another mass, or where it converges slowly.
  std::optional<Vector> relax_lumped(const Vector& force);
  [[nodiscard]] double size_of_force(const Vector& force) const;
  Solver& regularised();

  const DynamicSystem& system_;
  Matrix resistance_;
  Vector diagonal_;
  std::optional<bool> lumped_;  ///< whether relax_lumped() serves
  double epsilon_ = 0;
  std::unique_ptr<Solver> regularised_;  ///< of M + epsilon·resistance
};

}  // namespace strutt
