#pragma once

#include "solvers/ritz/reduction.hpp"

namespace strutt {

/// A block Krylov basis of K⁻¹M that starts from the loads, the initial values, the dampers and the nonlinear links.
/// It serves every record and every step size. Collective throughout.
class RitzBasis {
 public:
  /// `sudden` are the patterns that act at t = 0, whose accelerations then join the basis.
  RitzBasis(SystemCache& cache, const Damping& damping, const Loading& loading, const std::vector<std::size_t>& sudden);

  [[nodiscard]] std::size_t size() const { return vectors_.columns(); }

  /// Adds whole blocks until there are so many vectors. False where the space holds nothing more.
  bool grow_to(std::size_t count);

  /// The system in this basis. Its last probes are random weighted sums of the full equations' residual.
  [[nodiscard]] std::unique_ptr<Reduction> reduce() const;

 private:
  /// Adds what is new in the candidates, orthonormal in K + shift·M, and makes it the next block.
  void extend(Block candidates);
  [[nodiscard]] Block energy_product(const Block& x) const;

  SystemCache& cache_;
  const DynamicSystem& system_;
  const Damping& damping_;
  const Loading& loading_;
  double shift_;
  Block vectors_;
  Block last_block_;
};

/// What RitzBasis::reduce() gives, from the basis of such a Reduction alone. Collective.
std::unique_ptr<Reduction> reduce_to_ritz_vectors(const DynamicSystem& system, const Damping& damping,
                                                  const Loading& loading, Block basis);

/// Follows a time history in a Ritz basis, and judges it by the residual of the full equations. The residual's norm
/// is that of M⁻¹; it is set against the smaller of the inertia forces of relative and of absolute motion.
class ResidualMeter {
 public:
  explicit ResidualMeter(const Reduction& reduction) : mass_(reduction.system.mass.diagonal()) {}

  void take(const Motion& motion);
  void take(const Sample& sample);
  [[nodiscard]] double error() const;

  /// What it has seen so far. Checkpoints store this.
  [[nodiscard]] Vector state() const { return {residual_, relative_, absolute_}; }
  void set_state(const Vector& state);

 private:
  Vector mass_;
  double residual_ = 0;  ///< the largest squares so far
  double relative_ = 0;
  double absolute_ = 0;
};

}  // namespace strutt
