#include <slepceps.h>

#include <algorithm>

#include "linalg/petsc.hpp"
#include "solvers/modal/eigenvectors.hpp"

namespace strutt {

Eigenpairs krylov_pairs(const ShiftedProblem& problem, std::size_t count, const Block& known, double tolerance,
                        std::uint64_t seed) {
  const DynamicSystem& system = problem.system;
  Handle<EPS, EPSDestroy> eps;
  check(EPSCreate(system.comm(), eps.out()));
  check(EPSSetOperators(eps, system.stiffness.handle(), system.mass.handle()));
  check(EPSSetProblemType(eps, EPS_GHEP));
  check(EPSSetTarget(eps, -problem.shift));
  check(EPSSetWhichEigenpairs(eps, EPS_TARGET_MAGNITUDE));
  const auto wanted = static_cast<PetscInt>(count);
  check(EPSSetDimensions(eps, wanted, std::max(2 * wanted, wanted + 11), petsc_chooses));
  check(EPSSetTolerances(eps, tolerance, 300));
  check(EPSSetPurify(eps, PETSC_FALSE));  // the caller purifies all vectors in one block solve
  // An EPS resets any KSP that it is given, so the factor is lent to its own.
  ShellOperator factor([&](std::span<double> values) { problem.inverse.solve(values, 1); });
  ST st = nullptr;
  KSP ksp = nullptr;
  check(EPSGetST(eps, &st));
  check(STSetType(st, STSINVERT));
  check(STSetMatMode(st, ST_MATMODE_SHELL));
  check(STGetKSP(st, &ksp));
  factor.lend_to(ksp);

  // In the range of the operator, the start has nothing in the null space of M.
  const Block start = as_block(problem.inverse.solved(system.mass * scrambled_vector(system.layout, seed)));
  check(EPSSetInitialSpace(eps, 1, VectorList(system.mass.handle(), start).data()));
  if (known.columns() > 0) {
    check(EPSSetDeflationSpace(eps, static_cast<PetscInt>(known.columns()),
                               VectorList(system.mass.handle(), known).data()));
  }
  check(EPSSetFromOptions(eps));

  const PetscErrorCode code = EPSSolve(eps);
  factor.rethrow();
  if (code == PETSC_ERR_MEM) check(code);
  PetscInt converged = 0;
  if (code == 0) check(EPSGetConverged(eps, &converged));
  Eigenpairs pairs{Vector(converged), Block(system.size(), converged)};
  const VecHandle hollow = hollow_vector(system.comm(), system.size());
  for (PetscInt j = 0; j < converged; ++j) {
    check(EPSGetEigenpair(eps, j, &pairs.values[j], nullptr, Loan(hollow, pairs.vectors.column(j).data()), nullptr));
  }
  return pairs;
}

}  // namespace strutt
