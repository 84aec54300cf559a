#include "lagrangian/stationary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace strutt::lagrangian {
namespace {

constexpr double converged_step = 1e-9;
/// The residual of a path outside the domain of L, from which the line search backs away.
constexpr double out_of_bounds = 1e60;

}  // namespace

Stationary::Stationary(Action& action, Path start, Vector least_scales)
    : path(std::move(start)),
      action_(action),
      least_scales_(std::move(least_scales)),
      right_side_(hollow_vector(PETSC_COMM_SELF, path.unknowns.size())),
      solution_(hollow_vector(PETSC_COMM_SELF, path.unknowns.size())) {
  const auto size = static_cast<PetscInt>(path.unknowns.size());
  const auto width = static_cast<PetscInt>((2 * Path::degree + 1) * path.size);
  check(MatCreateSeqAIJ(PETSC_COMM_SELF, size, size, std::min(size, width), nullptr, matrix_.out()));
  check(MatSetOption(matrix_, MAT_SYMMETRIC, PETSC_TRUE));
  check(MatSetOption(matrix_, MAT_SYMMETRY_ETERNAL, PETSC_TRUE));
  check(SNESCreate(PETSC_COMM_SELF, snes_.out()));
  check(SNESSetType(snes_, SNESNEWTONLS));
  check(SNESSetFunction(snes_, nullptr, residual, this));
  check(SNESSetJacobian(snes_, matrix_, matrix_, jacobian, this));
  check(SNESSetTolerances(snes_, 0, 1e-12, 1e-11, 60, 5000));
  check(SNESGetKSP(snes_, &ksp_));
  check(KSPSetType(ksp_, KSPPREONLY));
  check(KSPGetPC(ksp_, &pc_));
  // L·D·Lᵀ, whose D tells a minimum from a saddle.
  check(PCSetType(pc_, PCCHOLESKY));
  check(PCFactorSetMatOrderingType(pc_, MATORDERINGNATURAL));
  check(PCFactorSetZeroPivot(pc_, 1e-200));
}

void Stationary::take(Vec unknowns) { check(VecCopy(unknowns, Loan(right_side_, path.unknowns.data()))); }

PetscErrorCode Stationary::residual(SNES /*snes*/, Vec unknowns, Vec result, void* self) {
  Stationary& search = *static_cast<Stationary*>(self);
  search.take(unknowns);
  const Vector slopes = search.action_.gradient(search.path);
  if (!all_finite(slopes) || largest_of(slopes) > out_of_bounds) return VecSet(result, out_of_bounds);
  return VecCopy(Loan(search.right_side_, slopes.data()), result);
}

PetscErrorCode Stationary::jacobian(SNES snes, Vec unknowns, Mat /*matrix*/, Mat /*same*/, void* self) {
  Stationary& search = *static_cast<Stationary*>(self);
  search.take(unknowns);
  return search.assemble(0) ? PetscErrorCode{} : SNESSetJacobianDomainError(snes);
}

bool Stationary::assemble(double stiffening) {
  const auto size = static_cast<PetscInt>(path.size);
  const auto total = static_cast<PetscInt>(path.unknowns.size());
  bool finite = true;
  check(MatZeroEntries(matrix_));
  std::vector<PetscInt> rows((Path::degree + 1) * path.size);
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    Block block = action_.hessian(path, piece, stiffening);
    finite = finite && all_finite(block.values());
    if (!finite) block = Block(rows.size(), rows.size());
    std::iota(rows.begin(), rows.end(), static_cast<PetscInt>(piece) * Path::degree * size);
    for (PetscInt& row : rows) {
      if (row >= size && row < total - size) continue;
      check(MatSetValue(matrix_, row, row, 1, ADD_VALUES));
      row = -1;  // a fixed end
    }
    const auto count = static_cast<PetscInt>(rows.size());
    check(MatSetValues(matrix_, count, rows.data(), count, rows.data(), block.data(), ADD_VALUES));
  }
  check(MatAssemblyBegin(matrix_, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix_, MAT_FINAL_ASSEMBLY));
  return finite;
}

std::optional<long> Stationary::factor(double stiffening) {
  if (!assemble(stiffening)) return std::nullopt;
  check(KSPSetOperators(ksp_, matrix_, matrix_));
  check(KSPSetUp(ksp_));
  Mat factor = nullptr;
  MatFactorError error = MAT_FACTOR_NOERROR;
  check(PCFactorGetMatrix(pc_, &factor));
  check(MatFactorGetError(factor, &error));
  if (error != MAT_FACTOR_NOERROR) return std::nullopt;
  PetscInt negative = 0;
  check(MatGetInertia(factor, &negative, nullptr, nullptr));
  return negative;
}

std::optional<long> Stationary::descents() { return factor(0); }

Vector Stationary::scales() const {
  Vector sizes = least_scales_;
  for (std::size_t i = 0; i < path.size; ++i) {
    for (std::size_t k = i; k < path.unknowns.size(); k += Path::degree * path.size)
      sizes[i] = std::max({sizes[i], std::abs(path.unknowns[k] - path.unknowns[i]), 1e-4 * std::abs(path.unknowns[k])});
  }
  const double least = std::max(1e-4 * largest_of(sizes), 1e-100);
  for (double& size : sizes) size = std::max(size, least);
  return sizes;
}

double Stationary::step() {
  const Vector slopes = action_.gradient(path);
  Vector change(slopes.size());
  if (!all_finite(slopes)) return HUGE_VAL;
  check(KSPSolve(ksp_, Loan(right_side_, slopes.data()), Loan(solution_, change.data())));
  foreseen_fall_ = local_dot(slopes, change);
  const Vector sizes = scales();
  add_scaled(path.unknowns, -1, change);
  for (std::size_t k = 0; k < change.size(); ++k) change[k] /= sizes[k % path.size];
  return all_finite(change) ? largest_of(change) : HUGE_VAL;
}

bool Stationary::by_newton() {
  Vector unknowns = path.unknowns;
  check(SNESSolve(snes_, nullptr, Loan(solution_, unknowns.data())));
  path.unknowns = unknowns;
  // The residual has no natural size, and its round-off can end the line search. So full steps have the last word.
  for (int pass = 0; pass < 4 && factor(0); ++pass) {
    const double size = step();
    if (size < converged_step) return true;
    if (size > 1e-2) break;
  }
  return false;
}

bool Stationary::by_descent() {
  double stiffening = 0;
  double lowest = action_.value(path);
  const double reach = 1e4 * largest_of(scales());
  for (int pass = 0; pass < 300 && stiffening < 1e12 && std::isfinite(lowest); ++pass) {
    const Vector before = path.unknowns;
    const double size = factor(stiffening) == 0 ? step() : HUGE_VAL;
    if (size * (1 + stiffening) < 1e-4) return by_newton();
    const double value = size < HUGE_VAL ? action_.value(path) : NAN;
    // A fall far beyond what the slope foretells has leapt a pole of L.
    if (value < lowest - 0.1 * foreseen_fall_ && value > lowest - 1.2 * foreseen_fall_) {
      lowest = value;
      stiffening = stiffening < 1e-3 ? 0 : stiffening / 3;
      if (pass > 20 && largest_of(scales()) > reach) break;
    } else {
      path.unknowns = before;
      stiffening = std::max(0.25, 4 * stiffening);
    }
  }
  return false;
}

}  // namespace strutt::lagrangian
