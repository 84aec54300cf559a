#pragma once

#include "lagrangian/chaplygin.hpp"

/// A model's equations as lines of text, in the syntax of the deck.
namespace strutt::lagrangian {

using Formulas = std::vector<std::string>;

/// One for each coordinate, with lambda[k] for the multiplier of constraint k.
Formulas equations_of_motion(const Model& model);

/// p[q] = ∂L/∂q̇.
Formulas momenta_of(const Model& model);

/// H, and the rates of the coordinates and the momenta. Where L is not quadratic in the velocities, or the inverse of
/// its inertia is too long, they stand in terms of the velocities, which the momenta determine.
Formulas hamiltonian_form(const Model& model);

/// The dependent velocities, the reduced Lagrangian and its force.
Formulas reduction_of(const Model& model, const Chaplygin& system);

}  // namespace strutt::lagrangian
