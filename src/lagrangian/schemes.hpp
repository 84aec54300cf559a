#pragma once

#include <petscts.h>

#include <array>

#include "linalg/dense.hpp"
#include "linalg/petsc.hpp"

namespace strutt::lagrangian {

/// Single steps of PETSc's explicit and implicit scheme for y′ = f(y). The callbacks must not throw.
class Schemes {
 public:
  using Rates = std::function<void(const double* y, double* rates)>;
  /// Fills in shift·I − ∂f/∂y, by columns.
  using Jacobian = std::function<void(const double* y, double shift, double* matrix)>;

  /// No step will be below `shortest` or above `span`.
  Schemes(std::size_t size, double shortest, double span, Rates the_rates, Jacobian jacobian);
  Schemes(const Schemes&) = delete;
  Schemes& operator=(const Schemes&) = delete;

  /// Returns whether the step was good, and the next to try. After a bad one, `y` is spoilt.
  std::pair<bool, double> step(bool implicit, Vector& y, double size) const;

  Vector allowed;  ///< the error of each value in a step; at first, any

 private:
  static PetscErrorCode rates(TS ts, PetscReal time, Vec state, Vec result, void* self);
  static PetscErrorCode residual(TS ts, PetscReal time, Vec state, Vec slope, Vec result, void* self);
  static PetscErrorCode shifted_jacobian(TS ts, PetscReal time, Vec state, Vec slope, PetscReal shift, Mat matrix,
                                         Mat same, void* self);

  Rates rates_;
  Jacobian fill_jacobian_;
  VecHandle solution_;
  VecHandle tolerances_;
  MatHandle jacobian_;
  std::array<Handle<TS, TSDestroy>, 2> steppers_;
};

}  // namespace strutt::lagrangian
