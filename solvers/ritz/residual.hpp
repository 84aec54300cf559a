#pragma once

#include "solvers/ritz/reduction.hpp"

namespace strutt {

/// Random weighted sums of the full equations' residual, whose squares add up to about its norm in M⁻¹. Collective.
class ResidualSums {
 public:
  /// The arguments must outlive it.
  ResidualSums(const DynamicSystem& system, const Damping& damping, const Loading& loading);

  /// Appends the sums to the probes of the projector's last reduction.
  void attach(Projector& onto, Reduction& reduction);

  /// The norm that they estimate, of some forces together.
  [[nodiscard]] double norm(const Block& forces) const;

 private:
  const DynamicSystem& system_;
  const Damping& damping_;
  const Loading& loading_;
  Vector inverse_masses_;
  Block weights_;
  std::map<const void*, Block> images_;  ///< each matrix times the weights
};

/// Follows a time history in a Ritz basis, and judges it by the residual of the full equations. The residual's norm
/// is that of M⁻¹; it is set against the smaller of the inertia forces of relative and of absolute motion.
class ResidualMeter {
 public:
  explicit ResidualMeter(const Reduction& reduction);

  void take(const Motion& motion);
  void take(const Sample& sample);
  [[nodiscard]] double error() const;

  /// What it has seen so far. Checkpoints store this.
  [[nodiscard]] Vector state() const { return {residual_, relative_, absolute_}; }
  void set_state(const Vector& state);

 private:
  Vector masses_;
  Vector inverse_masses_;  ///< 0 without mass
  double residual_ = 0;    ///< the largest squares so far
  double relative_ = 0;
  double absolute_ = 0;
};

}  // namespace strutt
