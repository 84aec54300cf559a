#include "lagrangian/schemes.hpp"

#include <cfloat>

namespace strutt::lagrangian {
namespace {

/// The values of a vector, for as long as it lives.
class Reading {
 public:
  explicit Reading(Vec vector) : vector_(vector) { check(VecGetArrayRead(vector, &values)); }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading() { (void)VecRestoreArrayRead(vector_, &values); }

  const double* values = nullptr;

 private:
  Vec vector_;
};

}  // namespace

Schemes::Schemes(std::size_t size, double shortest, double span, Rates the_rates, Jacobian jacobian)
    : allowed(size, DBL_MAX / 4),
      rates_(std::move(the_rates)),
      fill_jacobian_(std::move(jacobian)),
      solution_(hollow_vector(PETSC_COMM_SELF, size)),
      tolerances_(hollow_vector(PETSC_COMM_SELF, size)) {
  const auto order = static_cast<PetscInt>(size);
  check(MatCreateSeqDense(PETSC_COMM_SELF, order, order, nullptr, jacobian_.out()));
  for (const bool implicit : {false, true}) {
    check(TSCreate(PETSC_COMM_SELF, steppers_[implicit ? 1 : 0].out()));
    TS ts = steppers_[implicit ? 1 : 0];
    check(TSSetType(ts, implicit ? TSROSW : TSRK));
    check(implicit ? TSRosWSetType(ts, TSROSWRA34PW2) : TSRKSetType(ts, TSRK5DP));
    check(implicit ? TSSetIFunction(ts, nullptr, residual, this) : TSSetRHSFunction(ts, nullptr, rates, this));
    TSAdapt adapt = nullptr;
    check(TSGetAdapt(ts, &adapt));
    check(TSAdaptSetType(adapt, TSADAPTBASIC));
    check(TSAdaptSetStepLimits(adapt, shortest, 1e3 * span));
    check(TSSetMaxTime(ts, 1e6 * span));
    check(TSSetExactFinalTime(ts, TS_EXACTFINALTIME_STEPOVER));
    // TS takes a step back by subtracting it, which after a wild one leaves only round-off. So it gets one try.
    check(TSSetMaxStepRejections(ts, 0));
    check(TSSetErrorIfStepFails(ts, PETSC_FALSE));
    check(TSSetTolerances(ts, 0, tolerances_, 0, nullptr));
  }
  SNES snes = nullptr;
  KSP ksp = nullptr;
  PC pc = nullptr;
  check(TSSetIJacobian(steppers_[1], jacobian_, jacobian_, shifted_jacobian, this));
  check(TSGetSNES(steppers_[1], &snes));
  check(SNESSetType(snes, SNESKSPONLY));
  check(SNESGetKSP(snes, &ksp));
  check(KSPSetType(ksp, KSPPREONLY));
  check(KSPGetPC(ksp, &pc));
  check(PCSetType(pc, PCLU));
}

PetscErrorCode Schemes::rates(TS /*ts*/, PetscReal /*time*/, Vec state, Vec result, void* self) {
  double* values = nullptr;
  if (const PetscErrorCode code = VecGetArray(result, &values); code != 0) return code;
  static_cast<Schemes*>(self)->rates_(Reading(state).values, values);
  return VecRestoreArray(result, &values);
}

PetscErrorCode Schemes::residual(TS ts, PetscReal time, Vec state, Vec slope, Vec result, void* self) {
  const PetscErrorCode code = rates(ts, time, state, result, self);
  return code != 0 ? code : VecAYPX(result, -1, slope);
}

PetscErrorCode Schemes::shifted_jacobian(TS /*ts*/, PetscReal /*time*/, Vec state, Vec /*slope*/, PetscReal shift,
                                         Mat matrix, Mat /*same*/, void* self) {
  double* values = nullptr;
  if (const PetscErrorCode code = MatDenseGetArray(matrix, &values); code != 0) return code;
  static_cast<Schemes*>(self)->fill_jacobian_(Reading(state).values, shift, values);
  return MatDenseRestoreArray(matrix, &values);
}

std::pair<bool, double> Schemes::step(bool implicit, Vector& y, double size) const {
  TS ts = steppers_[implicit ? 1 : 0];
  const Loan state(solution_, y.data());
  const Loan bounds(tolerances_, allowed.data());
  // The time is a part of the state, so TS may count each step from zero, and no step is too short to be seen.
  check(TSSetSolution(ts, state));
  check(TSSetTime(ts, 0));
  check(TSSetTimeStep(ts, size));
  check(TSSetConvergedReason(ts, TS_CONVERGED_ITERATING));
  check(TSRestartStep(ts));
  check(TSStep(ts));
  TSConvergedReason reason = TS_CONVERGED_ITERATING;
  double taken = 0;
  double next = 0;
  check(TSGetConvergedReason(ts, &reason));
  check(TSGetTime(ts, &taken));
  check(TSGetTimeStep(ts, &next));
  return {reason >= 0 && taken == size, next};
}

}  // namespace strutt::lagrangian
