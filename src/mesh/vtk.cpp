#include "mesh/vtk.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkDataArray.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkUnstructuredGridReader.h>
#include <vtkVersionMacros.h>
#include <vtkXMLUnstructuredGridReader.h>
#if VTK_MAJOR_VERSION * 100 + VTK_MINOR_VERSION >= 906
#define STRUTT_VTK_9_6
#include <vtkCellTypeUtilities.h>
#else
#include <vtkCellTypes.h>
#endif

#include <climits>
#include <new>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "mesh/builder.hpp"
#include "mesh/topology.hpp"
#include "mesh/vtk_headers.hpp"

namespace strutt {
namespace {

#ifdef STRUTT_VTK_9_6
using CellNames = vtkCellTypeUtilities;
vtkDataArray* type_codes(vtkUnstructuredGrid& grid) { return grid.GetCellTypes(); }
#else
using CellNames = vtkCellTypes;
vtkDataArray* type_codes(vtkUnstructuredGrid& grid) { return grid.GetCellTypesArray(); }
#endif

/// An array with more values than this numbers the cells or the points; it does not sort them.
constexpr std::size_t most_groups_of_an_array = 1000;

/// Collects what VTK would print while the object lives.
class CapturedOutput {
 public:
  CapturedOutput() {
    vtkOutputWindow::SetInstance(window_);
    vtkObject::GlobalWarningDisplayOn();
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  }
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput() {
    vtkLogger::SetStderrVerbosity(verbosity_);
    vtkObject::SetGlobalWarningDisplay(displayed_);
    vtkOutputWindow::SetInstance(previous_);
  }

  /// The first message, without VTK's source position and object address.
  [[nodiscard]] std::string first_message() const {
    const std::string text = window_->GetOutput();
    for (std::string_view line : split(text, '\n')) {
      if (line.empty() || line.find(": In ") != std::string_view::npos) continue;
      if (const std::size_t end = line.find("): "); line.starts_with("vtk") && end != std::string_view::npos) {
        line.remove_prefix(end + 3);
      }
      std::string message(line.substr(0, 300));
      std::erase_if(message, [](unsigned char c) { return c < ' ' || c > '~'; });
      return message;
    }
    return "";
  }

 private:
  vtkSmartPointer<vtkOutputWindow> previous_ = vtkOutputWindow::GetInstance();
  vtkLogger::Verbosity verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
  int displayed_ = vtkObject::GetGlobalWarningDisplay();
  vtkNew<vtkStringOutputWindow> window_;
};

/// VTK reports a cut-off array as a mere warning, so any message counts as a fault.
template <typename Reader>
vtkUnstructuredGrid& run(Reader& reader, const Where& file) {
  const CapturedOutput output;
  try {
    reader.Update();
  } catch (const std::bad_alloc&) {
    reject(file, "VTK has no memory for the sizes that the file declares; it may be damaged");
  }
  if (const std::string message = output.first_message(); !message.empty()) {
    reject(file, "the file is cut off or damaged; VTK says: {}", message);
  }
  if (reader.GetOutput() == nullptr || reader.GetOutput()->GetNumberOfPoints() == 0) {
    reject(file, "the grid has no points");
  }
  return *reader.GetOutput();
}

CellType shape_of(int code, vtkIdType nodes, vtkIdType cell, const Where& file) {
  std::optional<CellType> shape;
  for (std::size_t i = 0; i < cell_traits.size(); ++i) {
    if (cell_traits[i].vtk_id == code) shape = static_cast<CellType>(i);
  }
  if (code == VTK_VOXEL) shape = CellType::hex8;
  if (code == VTK_PIXEL || (code == VTK_POLYGON && nodes == 4)) shape = CellType::quad4;
  if (code == VTK_POLYGON && nodes == 3) shape = CellType::tri3;
  if (code == VTK_POLY_LINE && nodes == 2) shape = CellType::line2;
  if (code == VTK_POLY_VERTEX && nodes == 1) shape = CellType::point;
  if (!shape) {
    reject(file, "cell {} has VTK type {} ({}) and {} points, which is not supported; use linear or quadratic cells",
           cell, code, CellNames::GetClassNameFromTypeId(code), nodes);
  }
  if (traits(*shape).nodes != nodes) {
    reject(file, "cell {} has {} points, but a {} has {}", cell, nodes, traits(*shape).name, traits(*shape).nodes);
  }
  return *shape;
}

/// Whether the triangles run clockwise as seen along the wedge, the way that VTK 9.1 and earlier describe it.
bool wound_backwards(const Mesh& mesh, std::span<const Index> nodes) {
  const auto p = [&](int corner) { return mesh.point(nodes[corner]); };
  const auto middle = [&](int corner) { return p(corner) + p(corner + 3); };
  const Point along = (p(3) - p(0)) + (p(4) - p(1)) + (p(5) - p(2));
  return dot(cross(middle(1) - middle(0), middle(2) - middle(0)), along) < 0;
}

void add_cells(Mesh& mesh, vtkUnstructuredGrid& grid, const Where& file) {
  if (grid.GetCells() == nullptr || grid.GetCells()->GetNumberOfCells() <= 0) reject(file, "the grid has no cells");
  // VTK's own accessors trust the offsets.
  vtkDataArray& offsets = *grid.GetCells()->GetOffsetsArray();
  vtkDataArray& connectivity = *grid.GetCells()->GetConnectivityArray();
  vtkDataArray* const codes = type_codes(grid);
  const vtkIdType count = grid.GetCells()->GetNumberOfCells();
  if (codes == nullptr || codes->GetNumberOfValues() != count)
    reject(file, "the cells and their types differ in number");

  constexpr std::array voxel_order{0, 1, 3, 2, 4, 5, 7, 6};
  const std::array wedge_orders{reversed_order(CellType::wedge6), reversed_order(CellType::wedge15)};
  const std::uint16_t source = mesh.add_file(file.file);
  std::vector<Index> nodes;
  for (vtkIdType cell = 0; cell < count; ++cell) {
    const double first = offsets.GetComponent(cell, 0);
    const double end = offsets.GetComponent(cell + 1, 0);
    if (first < 0 || end < first || end > static_cast<double>(connectivity.GetNumberOfTuples())) {
      reject(file, "the offset of cell {} lies outside the connectivity; the file is damaged", cell);
    }
    const int code = static_cast<int>(codes->GetComponent(cell, 0));
    const CellType shape = shape_of(code, static_cast<vtkIdType>(end - first), cell, file);
    nodes.clear();
    for (int i = 0; i < traits(shape).nodes; ++i) {
      const double node = connectivity.GetComponent(static_cast<vtkIdType>(first) + i, 0);
      if (node < 0 || node >= mesh.node_count()) {
        reject(file, "cell {} uses point {:.0f}, but the points run from 0 to {}", cell, node, mesh.node_count() - 1);
      }
      nodes.push_back(static_cast<Index>(node));
    }
    std::span<const int> order;
    if (code == VTK_VOXEL || code == VTK_PIXEL) order = voxel_order;
    if ((shape == CellType::wedge6 || shape == CellType::wedge15) && wound_backwards(mesh, nodes)) {
      order = wedge_orders[shape == CellType::wedge15 ? 1 : 0];
    }
    add_cell_in_order(mesh, {shape, false, source, 0, cell}, nodes, order);
  }
}

/// The positions that hold each value; empty for an array that cannot be a label.
std::map<long long, std::vector<Index>> sort_by_value(vtkDataArray* array) {
  std::map<long long, std::vector<Index>> members;
  if (array == nullptr || array->GetNumberOfComponents() != 1) return {};
  if (array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE) return {};
  for (Index i = 0; i < array->GetNumberOfTuples(); ++i) {
    const double value = array->GetComponent(i, 0);
    if (std::abs(value) >= 0x1p53) return {};
    members[static_cast<long long>(value)].push_back(i);
    if (members.size() > most_groups_of_an_array) return {};
  }
  return members;
}

void add_groups(Mesh& mesh, vtkFieldData& data, Index count, std::vector<Index> Group::*list,
                std::vector<std::string>& unused, const Where& file) {
  for (int i = 0; i < data.GetNumberOfArrays(); ++i) {
    const std::string name = decode_name(data.GetArrayName(i) == nullptr ? "" : data.GetArrayName(i), file);
    if (const vtkIdType length = data.GetAbstractArray(i)->GetNumberOfTuples(); length != count) {
      reject(file, "the array '{}' has {} values in place of {}", excerpt(name), length, count);
    }
    auto members = sort_by_value(data.GetArray(i));
    if (name == "vtkGhostType") {
      if (members.size() == 1 && members.contains(0)) continue;
      reject(file, "the grid has ghost cells or points; remove them (in ParaView, Remove Ghost Information)");
    }
    if (members.empty()) unused.push_back(excerpt(name));
    for (auto& [value, positions] : members)
      mesh.groups[fmt::format("{}_{}", name, value)].*list = std::move(positions);
  }
}

Mesh to_mesh(vtkUnstructuredGrid& grid, const Where& file) {
  Mesh mesh;
  for (vtkIdType node = 0; node < grid.GetNumberOfPoints(); ++node) {
    Point point;
    grid.GetPoint(node, point.data());
    mesh.add_node(node, point, file);
  }
  add_cells(mesh, grid, file);
  std::vector<std::string> unused;
  add_groups(mesh, *grid.GetCellData(), mesh.cell_count(), &Group::cells, unused, file);
  add_groups(mesh, *grid.GetPointData(), mesh.node_count(), &Group::nodes, unused, file);
  if (!unused.empty()) {
    mesh.warnings.push_back(
        {"unused_arrays", fmt::format("{}: groups come from integer arrays of up to {} different values. Not used: {}",
                                      file.text(), most_groups_of_an_array, join(unused, ", ", 20))});
  }
  return mesh;
}

}  // namespace

Mesh read_vtu(const std::filesystem::path& path) {
  const Where file{path.string()};
  check_vtu_headers(read_file(path, limits::mesh_bytes), file.file);
  vtkNew<vtkXMLUnstructuredGridReader> reader;
  reader->SetFileName(path.c_str());
  return to_mesh(run(*reader, file), file);
}

Mesh read_legacy_vtk(const std::filesystem::path& path) {
  const Where file{path.string()};
  std::string bytes = read_file(path, limits::mesh_bytes);
  const bool binary = is_binary_legacy_vtk(bytes);
  if (!binary) bytes = decode_text(std::move(bytes), file.file);
  check_legacy_vtk_headers(bytes, file.file);
  const bool unfinished = !binary && !bytes.ends_with('\n');

  vtkNew<vtkUnstructuredGridReader> reader;
  if (binary || bytes.size() >= INT_MAX) {
    reader->SetFileName(path.c_str());
  } else {
    bytes += '\n';
    reader->SetInputString(bytes);
    reader->ReadFromInputStringOn();
  }
  std::string().swap(bytes);
  reader->ReadAllScalarsOn();
  reader->ReadAllFieldsOn();
  Mesh mesh = to_mesh(run(*reader, file), file);
  if (unfinished) {
    mesh.warnings.push_back(
        {"no_line_end", file.text() + ": the file may be cut off, as its last line has no line end"});
  }
  return mesh;
}

}  // namespace strutt
