#pragma once

#include "lagrangian/model.hpp"

namespace strutt::lagrangian {

/// A Čaplygin system in its independent coordinates r. The constraints give the dependent velocities, ṡ = φ(r, ṙ, t).
struct Chaplygin {
  std::vector<std::size_t> dependent;
  Exprs rates;  ///< φ
  /// Σ ∂L/∂ṡ·(d/dt ∂φ/∂ṙ − ∂φ/∂r), by which the reduced Lagrangian alone would give the wrong motion.
  Exprs force;
  Model reduced;  ///< without constraints, and with that among its forces
};

/// The coordinates that neither L nor a constraint depends on.
std::vector<std::size_t> ignorable_coordinates(const Model& model);

/// Nothing where the constraints cannot be solved for the velocities of these ignorable coordinates. Given none, it
/// looks for some, and prefers those that can be solved for everywhere.
std::optional<Chaplygin> reduce_chaplygin(const Model& model, std::vector<std::size_t> dependent = {});

}  // namespace strutt::lagrangian
