#pragma once

#include "model/kinematics.hpp"

namespace strutt::deck {

/// For each node, the DOFs that one-node links tie to the ground.
inline std::vector<DofSet> dofs_linked_to_ground(const Model& model) {
  std::vector<DofSet> linked(model.mesh.node_count());
  for (const Link& link : model.links) {
    for (std::size_t axis = 0; axis < link.axes.size() && link.first == ground; ++axis) {
      for (const WeightedSlot& term : stretch_terms(link, axis)) linked[link.second].set(dof_of(term.slot));
    }
  }
  return linked;
}

}  // namespace strutt::deck
