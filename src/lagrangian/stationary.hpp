#pragma once

#include <petscsnes.h>

#include "lagrangian/action.hpp"
#include "linalg/petsc.hpp"

namespace strutt::lagrangian {

/// Searches for a stationary action among the paths with one set of knots.
class Stationary {
 public:
  /// `least_scales` are sizes of the coordinates that a path may be far below.
  Stationary(Action& action, Path start, Vector least_scales);

  /// Newton's method, by SNES, which goes to a path near the start whatever its kind. False where it finds none.
  bool by_newton();
  /// Downhill steps first, which go to a minimum from further away.
  bool by_descent();

  /// Independent ways in which the path can be changed for a lower action; nothing where the Hessian is singular.
  std::optional<long> descents();
  /// For each coordinate, the size that its errors are measured against.
  [[nodiscard]] Vector scales() const;

  Path path;

 private:
  static PetscErrorCode residual(SNES snes, Vec unknowns, Vec result, void* self);
  static PetscErrorCode jacobian(SNES snes, Vec unknowns, Mat matrix, Mat same, void* self);

  void take(Vec unknowns);
  bool assemble(double stiffening);
  std::optional<long> factor(double stiffening);
  /// Takes Newton's step with the last factor, and returns its size over the scales.
  double step();

  Action& action_;
  Vector least_scales_;
  double foreseen_fall_ = 0;  ///< of the action in the last step, by its slope
  MatHandle matrix_;
  VecHandle right_side_;
  VecHandle solution_;
  Handle<SNES, SNESDestroy> snes_;
  KSP ksp_ = nullptr;
  PC pc_ = nullptr;
};

}  // namespace strutt::lagrangian
