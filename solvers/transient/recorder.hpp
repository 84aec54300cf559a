#pragma once

#include "solvers/transient/transient.hpp"

namespace strutt {

/// Turns a case's motion into samples and statistics. The ranks' shares are summed for many steps at once, so that a
/// step does not wait for them.
class Recorder {
 public:
  /// Goes on after the last step of a resumed case.
  Recorder(const Equations& equations, const Case& what, double dt);

  /// Takes the next step, from 0. Collective, as are the next three.
  void take(const Motion& motion);
  /// The same, with this rank's shares of the gauges given.
  void take(const Motion& motion, std::span<const double> gauges);
  /// Hands the observer all steps so far, and returns their statistics.
  Tally tally();
  TransientResult finish(const Motion& motion);

  /// Whether the motion has overflowed.
  [[nodiscard]] bool failed() const { return !result_.failure.empty(); }

 private:
  void flush();
  void account(const Sample& sample);

  const Equations& equations_;
  const Case& case_;
  TransientResult result_;
  long taken_ = 0;
  long flushed_ = 0;
  Vector shares_;
  Vector links_;
  double largest_energy_ = 0;
  double largest_imbalance_ = 0;
};

}  // namespace strutt
