#pragma once

#include "linalg/petsc.hpp"
#include "linalg/solver.hpp"

namespace strutt {

/// A copy of a symmetric matrix with PETSc's smoothed-aggregation multigrid for it. Collective throughout.
///
/// The copy has a unit diagonal, so that nothing depends on the units of translations and rotations. Aggregation needs
/// as many equations at every node, so a node that lacks some gets idle ones. Vectors here are those of the copy.
class Multigrid {
 public:
  /// The diagonal must be positive. `rigid_motions` is as in SolverPlan.
  Multigrid(const Layout& layout, const Matrix& matrix, const Block* rigid_motions);
  Multigrid(const Multigrid&) = delete;
  Multigrid& operator=(const Multigrid&) = delete;

  /// Whether the coarsest level has shown a negative eigenvalue. Then there is no cycle.
  [[nodiscard]] bool indefinite() const { return indefinite_; }
  [[nodiscard]] std::string description() const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Vector scaled_force(std::span<const double> force) const;
  void unscale_motion(std::span<const double> motion, std::span<double> result) const;
  /// Between the equations and the copy, without the scales.
  [[nodiscard]] Vector padded(std::span<const double> values) const;
  [[nodiscard]] Vector unpadded(std::span<const double> values) const;

  void multiply(std::span<const double> x, std::span<double> y) const;
  /// One V-cycle: a definite approximation of the inverse, even of a singular matrix.
  void cycle(std::span<const double> force, std::span<double> motion) const;

 private:
  void place_equations(const Layout& layout);
  bool copy(const Layout& layout, const Matrix& matrix);
  void attach(const Block& motions);
  void coarsen();
  void factor_coarsest(Mat coarsest);

  MPI_Comm comm_;
  std::size_t node_size_ = 0;
  std::size_t size_ = 0;
  std::vector<std::size_t> places_;  ///< of each equation in the copy
  Vector scales_;                    ///< 1/√diagonal
  MatHandle matrix_;
  VecHandle in_;
  VecHandle out_;
  std::unique_ptr<Solver> coarsest_;
  ShellOperator coarse_solve_{[this](std::span<double> values) { coarsest_->solve(values, 1); }};
  std::int64_t coarsest_size_ = 0;
  Handle<PC, PCDestroy> cycle_;  ///< none where the matrix is its own coarsest level
  PetscInt levels_ = 1;
  bool indefinite_ = false;
};

}  // namespace strutt
