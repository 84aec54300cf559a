#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/drawing.hpp"

namespace strutt {

/// A drawing as the flat arrays of a VTK or XDMF file, or one rank's slices of them. Its items are the cells, then the
/// lines, then the points.
struct Grid {
  Slice<double> coordinates;  ///< [node, 3]
  Slice<Id> node_ids;
  Slice<CellType> types;
  Slice<Id> cell_ids;         ///< -1 for the drawing's lines and points
  Slice<Index> connectivity;  ///< the node rows of these items, one after the other, wound as the linked VTK expects
};

/// A whole grid, where the drawing is whole. `row_of` has the row of each node of the mesh.
Grid make_grid(const Mesh& mesh, const Drawing& drawing, std::span<const Index> row_of);

}  // namespace strutt
