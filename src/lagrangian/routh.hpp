#pragma once

#include "lagrangian/model.hpp"

namespace strutt::lagrangian {

/// A model reduced at a fixed momentum μ = ξ·p, by a translation q → q + s·ξ. The last coordinate that the translation
/// moves is taken out, and each of the others, under its own name, stands for what the translation leaves of it.
struct Routh {
  Model reduced;     ///< its Lagrangian is L − μ·ṡ
  Exprs meanings;    ///< of its coordinates, in the full ones
  Exprs velocities;  ///< the full ones, in the reduced state
};

/// Throws InputError where L or the forces do not respect the translation.
Routh reduce_routh(const Model& model, const Exprs& direction, const Expr& momentum, const Where& where);

/// The model as its own reduction.
Routh unreduced(const Model& model);

/// The full velocity field from one of the reduced model.
Exprs reconstruct(const Routh& routh, const Exprs& field);

}  // namespace strutt::lagrangian
