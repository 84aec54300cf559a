#pragma once

#include "lagrangian/action.hpp"

namespace strutt::lagrangian {

struct Extremal {
  State from;
  State to;
  Exprs guess;  ///< functions of time; none for the straight line
  long steps = 0;
  double tolerance = 0;
};

struct ExtremalResult {
  Path path;
  double action = 0;
  /// Independent ways in which the path can be changed for a lower action. None at a local minimum.
  long descents = 0;
};

/// The path to start from: the guess, shifted to meet both ends.
Path first_path(const Model& model, const Extremal& options);

/// The path of stationary action, on knots that are refined until it meets the tolerance. Throws AnalysisError where
/// none is found.
ExtremalResult solve_extremal(const Model& model, const Extremal& options);

}  // namespace strutt::lagrangian
