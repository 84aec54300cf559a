#include "assembly/rigid_motions.hpp"

namespace strutt {

Block rigid_motions(const Numbering& numbering) {
  const Layout& layout = numbering.layout();
  const Mesh& mesh = numbering.model().mesh;
  std::vector<Slot> slots(layout.size());
  Point sum;
  for (Slot slot = 0; slot < slot_of(mesh.node_count(), 0); ++slot) {
    if (!layout.owns(numbering.equation(slot))) continue;
    slots[numbering.equation(slot) - layout.first] = slot;
    sum = sum + mesh.point(node_of(slot));
  }
  sum_over(layout.comm, sum);
  const Point centre = (1 / static_cast<double>(layout.total)) * sum;
  Block motions(layout.size(), dofs_per_node);
  for (int motion = 0; motion < dofs_per_node; ++motion) {
    for (std::size_t i = 0; i < slots.size(); ++i)
      motions(i, motion) = rigid_motion(motion, centre, mesh.point(node_of(slots[i])))[dof_of(slots[i])];
  }
  return motions;
}

}  // namespace strutt
