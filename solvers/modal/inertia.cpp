#include "solvers/modal/inertia.hpp"

#include <cmath>

#include "base/error.hpp"
#include "solvers/modal/lumped.hpp"

namespace strutt {
namespace {

constexpr int most_refinements = 60;
constexpr int most_lumped_iterations = 150;

}  // namespace

Inertia::Inertia(const DynamicSystem& system, Matrix resistance)
    : system_(system), resistance_(std::move(resistance)), diagonal_(system.mass.diagonal()) {}

double Inertia::size_of_force(const Vector& force) const {
  double sum = 0;
  for (std::size_t i = 0; i < force.size(); ++i) sum += diagonal_[i] > 0 ? force[i] * force[i] / diagonal_[i] : 0;
  return std::sqrt(sum_over(system_.comm(), sum));
}

/// M + ε·R is definite. With ε small, its inverse acts as M⁻¹ on motions with mass, and as R⁻¹/ε on the others.
Solver& Inertia::regularised() {
  if (regularised_) return *regularised_;
  const Vector resistance = resistance_.diagonal();
  double stiffest = 0;
  for (std::size_t i = 0; i < resistance.size(); ++i) {
    if (diagonal_[i] > 0) stiffest = std::max(stiffest, resistance[i] / diagonal_[i]);
  }
  stiffest = max_over(system_.comm(), stiffest);
  // The motions without mass hold only a small share of this matrix's energy.
  SolverPlan plan = system_.solver;
  plan.tolerance *= 1e-3;
  std::int64_t free_key = 0;
  for (const double share : {1e-5, 1e-2}) {
    epsilon_ = stiffest > 0 ? share / stiffest : 1;
    CheckedFactor factor =
        factor_checked(system_.layout, sum_of(system_.layout, {{1, system_.mass}, {epsilon_, resistance_}}), plan);
    if (factor.indefinite) fail("the mass or the stiffness matrix is not positive semi-definite");
    regularised_ = std::move(factor.solver);
    if (regularised_) return *regularised_;
    free_key = factor.free_key;
  }
  fail("a motion of {} meets no mass, and no linear stiffness or damping; support it, or give it mass",
       system_.describe(free_key));
}

/// Scaled by its diagonal, a mass matrix is well conditioned on any mesh.
Vector Inertia::conjugate_gradients(const Vector& force) const {
  Vector solution(force.size());
  Vector residual = force;
  Vector direction(force.size());
  const double wanted = 1e-15 * size_of_force(force);
  double previous = 1;
  for (int i = 0; i < 5000; ++i) {
    const double size = size_of_force(residual);
    if (size <= wanted) return solution;
    const double keep = std::pow(size / previous, 2);
    for (std::size_t k = 0; k < force.size(); ++k) direction[k] = residual[k] / diagonal_[k] + keep * direction[k];
    const Vector image = system_.mass * direction;
    const double step = size * size / dot(system_.comm(), direction, image);
    add_scaled(solution, step, direction);
    add_scaled(residual, -step, image);
    previous = size;
  }
  fail("the start acceleration did not converge: the mass matrix is nearly singular");
}

/// With every massive DOF held, the massless ones of a frame are well conditioned.
std::optional<Vector> Inertia::relax_lumped(const Vector& force) {
  if (lumped_ == false) return std::nullopt;
  const MPI_Comm comm = system_.comm();
  Vector scale = resistance_.diagonal();
  if (!lumped_) {
    bool suits = is_lumped(system_.layout, system_.mass);
    for (std::size_t i = 0; i < scale.size(); ++i)
      suits = suits && (diagonal_[i] > 0 || (diagonal_[i] == 0 && scale[i] > 0));
    lumped_ = !any_over(comm, !suits);
    if (!*lumped_) return std::nullopt;
  }
  for (std::size_t i = 0; i < scale.size(); ++i) scale[i] = diagonal_[i] > 0 ? 0 : 1 / scale[i];
  Vector motion(force.size());
  Vector residual = force;
  Vector direction(force.size());
  double first = 0;
  double previous = 1;
  for (int pass = 0; pass < most_lumped_iterations; ++pass) {
    double size = 0;
    for (std::size_t i = 0; i < scale.size(); ++i) size += scale[i] * residual[i] * residual[i];
    size = sum_over(comm, size);
    if (pass == 0) first = size;
    if (size <= 1e-30 * first) return motion;
    const double keep = size / std::exchange(previous, size);
    for (std::size_t i = 0; i < scale.size(); ++i) direction[i] = scale[i] * residual[i] + keep * direction[i];
    const Vector image = resistance_ * direction;
    const double energy = dot(comm, direction, image);
    // The factor tells of a mechanism.
    if (!(energy > 1e-8 * size)) break;
    add_scaled(motion, size / energy, direction);
    add_scaled(residual, -size / energy, image);
  }
  lumped_ = false;
  return std::nullopt;
}

Vector Inertia::accelerate(const Vector& force) {
  if (!system_.mass_may_be_singular) return conjugate_gradients(force);
  Vector acceleration(force.size());
  if (lumped_ != false) {
    Vector of_masses(force.size());
    for (std::size_t i = 0; i < force.size(); ++i) of_masses[i] = diagonal_[i] > 0 ? force[i] / diagonal_[i] : 0;
    if (const std::optional<Vector> rest = relax_lumped(resistance_ * of_masses)) {
      add_scaled(of_masses, -1, *rest);
      return of_masses;
    }
  }
  Vector residual = force;
  double size = size_of_force(force);
  const double wanted = 1e-15 * size;
  for (int i = 0; i < most_refinements && size > wanted; ++i) {
    add_scaled(acceleration, 1, regularised().solved(residual));
    residual = force;
    add_scaled(residual, -1, system_.mass * acceleration);
    const double previous = std::exchange(size, size_of_force(residual));
    if (size > 0.9 * previous) break;
  }
  return acceleration;
}

Vector Inertia::relax(const Vector& force) {
  Vector motion(force.size());
  if (!system_.mass_may_be_singular || dot(system_.comm(), force, force) == 0) return motion;
  if (std::optional<Vector> found = relax_lumped(force)) return std::move(*found);
  Solver& solver = regularised();
  add_scaled(motion, epsilon_, solver.solved(force));
  // Each pass shrinks what is left of the motions with mass by about ε·ω².
  const double wanted = 1e-12 * epsilon_ * size_of_force(force);
  const double first = dot(system_.comm(), motion, motion);
  double size = HUGE_VAL;
  for (int i = 0; i < most_refinements; ++i) {
    const Vector inertia = system_.mass * motion;
    const double previous = std::exchange(size, size_of_force(inertia));
    if (size <= wanted || size > 0.9 * previous) break;
    add_scaled(motion, -1, solver.solved(inertia));
  }
  // What is left of a force that only mass feels is round-off, and a model at rest must stay exactly so.
  return dot(system_.comm(), motion, motion) > 1e-18 * first ? motion : Vector(force.size());
}

}  // namespace strutt
