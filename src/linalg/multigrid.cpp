#include "linalg/multigrid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "linalg/backends.hpp"

namespace strutt {
namespace {

/// A matrix with so few equations is not worth coarsening, and may not yield one aggregate.
constexpr std::int64_t smallest_to_coarsen = 100;

/// A large coarsest level helps frames and shells most, and its factor is still cheap beside a cycle.
constexpr PetscInt largest_coarsest_level = 3000;

/// An orthonormal basis of the columns, which need not be independent: a plane model has three rigid motions.
Block independent_columns(MPI_Comm comm, const Block& columns) {
  Block basis(columns.rows(), 0);
  for (std::size_t j = 0; j < columns.columns(); ++j) {
    Vector x(columns.column(j).begin(), columns.column(j).end());
    const double before = dot(comm, x, x);
    for (int pass = 0; pass < 2; ++pass) add_product(x, -1, basis, inner_products(comm, basis, x));
    const double after = dot(comm, x, x);
    if (!(after > 1e-16 * before)) continue;
    for (double& value : x) value /= std::sqrt(after);
    append_columns(basis, as_block(x));
  }
  return basis;
}

}  // namespace

Multigrid::Multigrid(const Layout& layout, const Matrix& matrix, const Block* rigid_motions)
    : comm_(layout.comm), scales_(matrix.diagonal()) {
  for (double& scale : scales_) scale = 1 / std::sqrt(scale);
  place_equations(layout);
  const bool nodes_are_coupled = copy(layout, matrix);
  in_ = hollow_vector(comm_, size_);
  out_ = hollow_vector(comm_, size_);
  if (layout.total < smallest_to_coarsen || !nodes_are_coupled) {
    factor_coarsest(matrix_);
    return;
  }
  // With one DOF at a node, an aggregate may have fewer equations than there are rigid motions.
  const bool uniform = rigid_motions == nullptr || node_size_ == 1;
  Block motions(size_, uniform ? 1 : rigid_motions->columns());
  for (std::size_t j = 0; j < motions.columns(); ++j) {
    for (std::size_t i = 0; i < places_.size(); ++i)
      motions(places_[i], j) = (uniform ? 1 : (*rigid_motions)(i, j)) / scales_[i];
  }
  attach(independent_columns(comm_, motions));
  coarsen();
}

void Multigrid::place_equations(const Layout& layout) {
  unsigned dofs = 0;
  for (const std::int64_t key : layout.keys) dofs |= 1U << key_dof(key);
  MPI_Allreduce(MPI_IN_PLACE, &dofs, 1, MPI_UNSIGNED, MPI_BOR, comm_);
  node_size_ = std::popcount(dofs);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    if (i == 0 || key_node(layout.keys[i]) != key_node(layout.keys[i - 1])) size_ += node_size_;
    places_.push_back(size_ - node_size_ + std::popcount(dofs & ((1U << key_dof(layout.keys[i])) - 1)));
  }
}

bool Multigrid::copy(const Layout& layout, const Matrix& matrix) {
  const std::int64_t first = make_layout(comm_, std::vector<std::int64_t>(size_)).first;
  Vector own_columns(places_.begin(), places_.end());
  for (double& column : own_columns) column += static_cast<double>(first);
  // A product fetches the places and scales of other ranks' equations.
  std::vector<std::int64_t> foreign;
  matrix.for_each([&](std::size_t /*row*/, std::int64_t column, double /*value*/) {
    if (!layout.owns(column)) foreign.push_back(column);
  });
  std::ranges::sort(foreign);
  foreign.erase(std::unique(foreign.begin(), foreign.end()), foreign.end());
  MatrixBuilder picks(foreign.size());
  for (std::size_t k = 0; k < foreign.size(); ++k) picks.add(k, foreign[k], 1);
  const Matrix pick = picks.finish(layout);
  const Vector foreign_columns = pick * own_columns;
  const Vector foreign_scales = pick * scales_;

  bool coupled = false;
  const auto node_size = static_cast<PetscInt>(node_size_);
  const auto source = [&](std::size_t place, bool /*last*/, SparseRow& row) {
    const auto diagonal = static_cast<PetscInt>(first + place);
    const auto found = std::ranges::lower_bound(places_, place);
    if (found == places_.end() || *found != place) return row.add(diagonal, 1);
    const std::size_t i = found - places_.begin();
    const BorrowedRow entries(matrix.handle(), static_cast<PetscInt>(layout.first + i));
    for (PetscInt k = 0; k < entries.count; ++k) {
      const std::int64_t column = entries.columns[k];
      const bool own = layout.owns(column);
      const std::size_t at = own ? column - layout.first : std::ranges::lower_bound(foreign, column) - foreign.begin();
      row.add(static_cast<PetscInt>((own ? own_columns : foreign_columns)[at]),
              scales_[i] * (own ? scales_ : foreign_scales)[at] * entries.values[k]);
      coupled = coupled || (entries.values[k] != 0 && row.columns.back() / node_size != diagonal / node_size);
    }
  };
  matrix_ = matrix_of_rows(comm_, size_, size_, node_size, source);
  check(MatSetOption(matrix_, MAT_SYMMETRIC, PETSC_TRUE));
  check(MatSetOption(matrix_, MAT_SPD, PETSC_TRUE));
  return any_over(comm_, coupled);
}

void Multigrid::attach(const Block& motions) {
  Handle<MatNullSpace, MatNullSpaceDestroy> space;
  check(MatNullSpaceCreate(comm_, PETSC_FALSE, static_cast<PetscInt>(motions.columns()),
                           VectorList(matrix_, motions).data(), space.out()));
  check(MatSetNearNullSpace(matrix_, space));
}

void Multigrid::coarsen() {
  check(PCCreate(comm_, cycle_.out()));
  check(PCSetOperators(cycle_, matrix_, matrix_));
  check(PCSetType(cycle_, PCGAMG));
  check(PCGAMGSetCoarseEqLim(cycle_, largest_coarsest_level));
  // Large aggregates suit a solid. With them, bending takes three times the iterations.
  check(PCGAMGSetAggressiveLevels(cycle_, node_size_ > 3 ? 0 : 1));
  check(PCSetFromOptions(cycle_));
  check(PCSetUp(cycle_));
  check(PCMGGetLevels(cycle_, &levels_));
  // One Jacobi sweep each way costs less in all than PETSc's two. It aims at the upper 70% of the spectrum.
  for (PetscInt level = 1; level < levels_; ++level) {
    KSP smoother = nullptr;
    check(PCMGGetSmoother(cycle_, level, &smoother));
    check(KSPSetTolerances(smoother, 0, 0, petsc_chooses, 1));
    check(KSPChebyshevEstEigSet(smoother, 0, 0.3, 0, 1.1));
    check(KSPSetFromOptions(smoother));
  }

  // PETSc's own coarse solver would break down on a mechanism.
  KSP ksp = nullptr;
  Mat coarsest = nullptr;
  check(PCMGGetSmoother(cycle_, 0, &ksp));
  check(KSPGetOperators(ksp, &coarsest, nullptr));
  factor_coarsest(coarsest);
  coarse_solve_.lend_to(ksp);
}

void Multigrid::factor_coarsest(Mat coarsest) {
  PetscInt first = 0;
  PetscInt end = 0;
  check(MatGetOwnershipRange(coarsest, &first, &end));
  std::vector<std::int64_t> keys;
  for (std::int64_t row = first; row < end; ++row) keys.push_back(row * dofs_per_node);
  const Layout layout = make_layout(comm_, std::move(keys));
  coarsest_size_ = layout.total;
  // A mechanism leaves this level singular, with round-off of either sign, so its diagonal is raised a little.
  for (const double ease : {1e-13, 1e-10, 1e-7}) {
    MatrixBuilder builder(layout.size());
    for (PetscInt row = first; row < end; ++row) {
      const BorrowedRow entries(coarsest, row);
      double diagonal = 0;
      for (PetscInt k = 0; k < entries.count; ++k) {
        builder.add(row - first, entries.columns[k], entries.values[k]);
        if (entries.columns[k] == row) diagonal = entries.values[k];
      }
      // An aggregate of too few equations leaves an empty row.
      builder.add(row - first, row, diagonal == 0 ? 1 : ease * std::max(diagonal, 1.0));
    }
    const Matrix eased = builder.finish(layout);
    coarsest_ = factor_by_substructures(layout, eased, interface_equations(layout, eased));
    if (coarsest_) return;
  }
  indefinite_ = true;
}

std::string Multigrid::description() const {
  if (levels_ == 1) return "one level, factored whole, as there is nothing to coarsen";
  return fmt::format("{} levels, down to {} equations", levels_, coarsest_size_);
}

Vector Multigrid::padded(std::span<const double> values) const {
  Vector result(size_);
  for (std::size_t i = 0; i < places_.size(); ++i) result[places_[i]] = values[i];
  return result;
}

Vector Multigrid::unpadded(std::span<const double> values) const {
  Vector result(places_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) result[i] = values[places_[i]];
  return result;
}

Vector Multigrid::scaled_force(std::span<const double> force) const {
  Vector result(size_);
  for (std::size_t i = 0; i < places_.size(); ++i) result[places_[i]] = scales_[i] * force[i];
  return result;
}

void Multigrid::unscale_motion(std::span<const double> motion, std::span<double> result) const {
  for (std::size_t i = 0; i < places_.size(); ++i) result[i] = scales_[i] * motion[places_[i]];
}

void Multigrid::multiply(std::span<const double> x, std::span<double> y) const {
  check(MatMult(matrix_, Loan(in_, x.data()), Loan(out_, y.data())));
}

void Multigrid::cycle(std::span<const double> force, std::span<double> motion) const {
  if (levels_ > 1) return check(PCApply(cycle_, Loan(in_, force.data()), Loan(out_, motion.data())));
  std::ranges::copy(force, motion.begin());
  coarsest_->solve(motion, 1);
}

}  // namespace strutt
