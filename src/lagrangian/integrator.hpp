#pragma once

#include <functional>
#include <memory>

#include "base/error.hpp"
#include "linalg/dense.hpp"

namespace strutt::lagrangian {

class Schemes;

/// y′ = f(y), where y holds the time, then positions, then velocities, and last any sums that do not steer the step.
struct Flow {
  std::size_t positions = 0;
  std::size_t velocities = 0;  ///< none, or as many
  /// Fills in all rates but that of the time. False where there are none.
  std::function<bool(const double* y, double* rates)> rates{};
  /// May correct the state after each step.
  std::function<void(Vector& y)> after_step{};
  /// No value is held to a share of less than this of the largest of its kind.
  double least_share = 1e-4;
  /// The derivatives of the rates by one position or velocity, at the state whose rates were asked for last. Without
  /// it, they come from differences.
  std::function<void(std::size_t unknown, double* slopes)> slopes{};
  /// A force jumps with a velocity, so that very short steps are a sign of chatter.
  bool may_chatter = false;
};

/// The steps have shrunk until the integration cannot go on.
class Stalled : public AnalysisError {
 public:
  using AnalysisError::AnalysisError;
};

/// Adaptive steps by PETSc's TS: Dormand and Prince's explicit pair, or an L-stable Rosenbrock-W scheme for as long as
/// that gets further for its cost. Each value is held to the tolerance relative to its own largest size so far, so
/// units do not matter.
class Integrator {
 public:
  /// `end` is the last time that will be asked for.
  Integrator(Flow flow, Vector start, double tolerance, double end);
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;
  ~Integrator();

  /// Lands on the time exactly. Throws Stalled, and leaves the state that it has reached.
  void advance_to(double time);

  Vector y;  ///< may be changed between calls
  long steps = 0;
  long implicit_steps = 0;

 private:
  void evaluate(const double* state, double* rates);
  void fill_jacobian(const double* state, double shift, double* matrix);
  void look_ahead(double time);
  void set_scales();
  void choose_scheme(double step, bool cut_short);
  void require_progress();

  Flow flow_;
  double tolerance_;
  double end_;
  double span_;
  double step_ = 0;      ///< the next to try
  double interval_ = 0;  ///< the longest between two stops
  bool implicit_ = false;
  bool undefined_ = false;  ///< some stage of this step had no rates
  Vector peaks_;
  Vector foreseen_;  ///< sizes that the values are about to have
  Vector scales_;
  Vector noise_;  ///< what the round-off of the state does to each velocity in an implicit step

  // The contest between the schemes.
  bool on_trial_ = false;
  int patience_;
  int counted_ = 0;
  int cut_short_ = 0;
  double covered_ = 0;
  double pace_to_beat_ = 0;

  long free_steps_ = 0;  ///< that no stop has cut short, since `marked_time_`
  double marked_time_;
  int hopeless_ = 0;  ///< such marks in a row at whose pace the end is out of reach
  std::unique_ptr<Schemes> schemes_;
};

}  // namespace strutt::lagrangian
