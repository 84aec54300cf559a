#include "system/system.hpp"

namespace strutt {

Row linearised_displacement_row(const DynamicSystem& system, const Probe& probe) {
  Row row = probe.displacement;
  std::size_t axis = 0;
  for (const NonlinearLink& link : system.links) {
    for (const Row& stretch : link.stretch) {
      for (const auto& [which, weight] : probe.link_forces) {
        if (which == axis) row.add(stretch, weight * initial_stiffness(link.law));
      }
      ++axis;
    }
  }
  return row;
}

}  // namespace strutt
