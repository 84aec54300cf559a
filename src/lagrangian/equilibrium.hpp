#pragma once

#include "lagrangian/dynamics.hpp"

namespace strutt::lagrangian {

/// A model without its excitation.
struct Unforced {
  Model model;
  Exprs left_out;       ///< for each coordinate, the terms of its force that depend on time alone
  bool frozen = false;  ///< what is left still depends on time
};

Unforced unforced(const Model& model);

/// The small motions that the constraints allow.
struct Freedom {
  std::vector<std::size_t> coordinates;  ///< the independent ones
  Block basis;                           ///< all coordinates for a unit of each of those
  Block normal;                          ///< combinations of the basis that have unit mass and are orthogonal in it
};

/// At a solved state. Throws AnalysisError where the inertia is not positive.
Freedom freedom_of(const Dynamics& dynamics);

/// Minus the derivatives of the net force: the stiffness for the positions, and the damping for the velocities.
Block resistance_to(Dynamics& dynamics, Variable Coordinate::*kind);

/// Moves a state of rest to the equilibrium that Newton's method leads to without a leap, within the constraints, and
/// leaves it solved. Throws AnalysisError where there is none.
void find_equilibrium(Dynamics& dynamics);

}  // namespace strutt::lagrangian
