#pragma once

#include "assembly/structure.hpp"

namespace strutt {

/// The first `width` DOFs of the nodes, as far as they exist, at the places node place × width + DOF. A node's rows are
/// on its home rank. Collective.
FieldMap nodal_field(const Numbering& numbering, int width = 3);

/// Where an element's results are tabulated: at both ends of a member, and at the centre of any other cell.
struct Station {
  Index cell;
  std::optional<int> node;
  std::size_t first;  ///< this rank's row of its first result
};

/// Those of these cells that this rank is home to.
std::vector<Station> stations_of(const Model& model, const std::vector<Index>& cells);

/// A key that orders the stations of the whole model, and a limit on such keys.
inline std::int64_t place_of(const Model& model, const Station& station) {
  return 2 * std::int64_t{model.share.element_place[station.cell]} + station.node.value_or(0);
}
inline std::size_t station_limit(const Model& model) { return 2 * static_cast<std::size_t>(model.share.element_count); }

/// The results of the elements at these stations; of size 0 where no rank has any. Collective.
FieldMap result_field(const Structure& structure, const std::vector<Station>& stations);

}  // namespace strutt
