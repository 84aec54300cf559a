#include "formats/grid.hpp"

#include <vtkQuadraticWedge.h>
#include <vtkWedge.h>

#include <array>

namespace strutt {
namespace {

/// VTK's faces point outwards. Where its first is (0, 1, 2), as in 9.1, that triangle runs clockwise seen from the
/// second, which is the mirror image of CellType's order.
bool vtk_mirrors(CellType type) {
  if (type != CellType::wedge6 && type != CellType::wedge15) return false;
  const vtkIdType* base = type == CellType::wedge6 ? vtkWedge::GetFaceArray(0) : vtkQuadraticWedge::GetFaceArray(0);
  return base[1] == (base[0] + 1) % 3;
}

constexpr std::array<int, 15> mirrored_wedge{0, 2, 1, 3, 5, 4, 8, 7, 6, 11, 10, 9, 12, 14, 13};

}  // namespace

Grid make_grid(const Mesh& mesh, const Drawing& drawing, std::span<const Index> row_of) {
  Grid grid;
  grid.coordinates.width = 3;
  for (const Index node : drawing.nodes) {
    grid.coordinates.values.insert(grid.coordinates.values.end(), mesh.point(node).begin(), mesh.point(node).end());
    grid.node_ids.values.push_back(mesh.node_id(node));
  }
  const auto add = [&](CellType type, Id id, std::span<const Index> nodes) {
    grid.types.values.push_back(type);
    grid.cell_ids.values.push_back(id);
    const bool mirror = vtk_mirrors(type);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      grid.connectivity.values.push_back(row_of[mirror ? nodes[mirrored_wedge[i]] : nodes[i]]);
    }
  };
  for (const Index cell : drawing.cells) add(mesh.cell(cell).type, mesh.cell(cell).id, mesh.cell_nodes(cell));
  for (const auto& line : drawing.lines) add(CellType::line2, -1, line);
  for (const Index& node : drawing.points) add(CellType::point, -1, {&node, 1});
  grid.coordinates.total = grid.node_ids.total = drawing.nodes.size();
  grid.types.total = grid.cell_ids.total = grid.types.rows();
  grid.connectivity.total = grid.connectivity.rows();
  return grid;
}

}  // namespace strutt
