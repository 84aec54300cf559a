#pragma once

#include "lagrangian/judge.hpp"
#include "lagrangian/motion.hpp"
#include "lagrangian/routh.hpp"

namespace strutt::lagrangian {

struct HamiltonJacobi {
  Model model;  ///< the deck's, with the symbols of this analysis
  std::vector<Variable> family;
  bool reduced = false;
  Routh routh;
  Expr momentum;
  Exprs field;  ///< a candidate, for the full model; none where the solution is to be computed
  /// Where the candidate's motion starts, or the state through which the solution is computed.
  std::optional<State> start;
  Steps steps;    ///< of the candidate's motion; of the computed solution, only their count
  double to = 0;  ///< the value of the one coordinate at which the computed solution ends
  double tolerance = 0;
};

struct FieldVerdict {
  Exprs momenta;
  Expr energy;
  Exprs residuals;  ///< d(E∘X) + ∂p/∂t + (∂R/∂q̇ − Q)∘X
  Verdict closed;
  Verdict solves;
};

FieldVerdict check_field(const HamiltonJacobi& options);

using PathObserver = std::function<void(const Dynamics&)>;

/// Integrates q̇ = X(q). Returns its largest distance from the full motion, over the range of the coordinate.
double follow_field(const HamiltonJacobi& options, const PathObserver& observe);

/// A solution for one coordinate, point by point.
struct Solution {
  Vector coordinate;
  Vector velocity;
  Vector momentum;
  Vector action;       ///< ∫p·dq from the first point
  bool turns = false;  ///< the velocity comes to zero before the end, and the solution with it
  double deviation = 0;
};

/// Solves the equation in the coordinate, and finds the times and the full motion from it by quadrature.
Solution solve_field(const HamiltonJacobi& options, const PathObserver& observe);

}  // namespace strutt::lagrangian
