#pragma once

#include "solvers/modal/krylov_space.hpp"
#include "solvers/ritz/residual.hpp"

namespace strutt {

/// A block Krylov basis of K⁻¹M that starts from the loads, the initial values, the dampers and the nonlinear links.
/// It serves every record and every step size. Collective throughout.
class RitzBasis {
 public:
  /// `sudden` are the patterns that act at t = 0, whose accelerations then join the basis.
  RitzBasis(SystemCache& cache, const Damping& damping, const Loading& loading, const std::vector<std::size_t>& sudden);

  [[nodiscard]] std::size_t size() const { return space_.size(); }
  /// Whether any vector came from a rough solve.
  [[nodiscard]] bool is_rough() const { return rough_; }

  /// Adds whole blocks until there are so many vectors, by rough solves if those leave less than `slack` of their
  /// forces unbalanced. False where the space holds nothing more.
  bool grow_to(std::size_t count, double slack);

  /// The system in this basis. Its last probes are random weighted sums of the full equations' residual.
  [[nodiscard]] std::unique_ptr<Reduction> reduce();

 private:
  [[nodiscard]] double rough_imbalance();
  void answer_damping();

  const DynamicSystem& system_;
  const Damping& damping_;
  Solver& inverse_;
  double shift_;
  KrylovSpace space_;
  Projector projector_;
  ResidualSums sums_;
  bool rough_ = false;
};

/// What RitzBasis::reduce() gave, from its basis alone.
std::unique_ptr<Reduction> reduce_to_ritz_vectors(const DynamicSystem& system, const Damping& damping,
                                                  const Loading& loading, Basis basis);

/// What integrate() does, for the equations of an uncoupled reduction. A step costs a few operations an equation.
StepCosts integrate_uncoupled(const Equations& equations, const TransientSettings& settings, const Batch& batch,
                              Log& log);

}  // namespace strutt
