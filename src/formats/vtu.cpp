#include "formats/vtu.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "formats/markup.hpp"
#include "formats/output_file.hpp"

namespace strutt {
namespace {

const char* type_name(double /*value*/) { return "Float64"; }
const char* type_name(std::int64_t /*value*/) { return "Int64"; }
const char* type_name(std::int32_t /*value*/) { return "Int32"; }
const char* type_name(std::uint8_t /*value*/) { return "UInt8"; }

class VtuStream {
 public:
  VtuStream(const std::filesystem::path& path, const Courier& courier) : courier_(courier) {
    courier.at_file([&] { file_.emplace(path); });
  }

  /// Markup waits for the next array, so that it needs no meeting of the ranks.
  void add_markup(const std::string& text) { markup_ += text; }

  /// The data are the count of their bytes and then those bytes, as one run of base64.
  template <typename T>
  void add_array(const std::string& name, const Slice<T>& slice, const std::vector<std::string>& components = {}) {
    markup_ += fmt::format(R"(<DataArray type="{}" Name="{}")", type_name(T{}), escape_markup(name));
    if (slice.width > 1) markup_ += fmt::format(R"( NumberOfComponents="{}")", slice.width);
    for (std::size_t j = 0; j < components.size(); ++j)
      markup_ += fmt::format(R"( ComponentName{}="{}")", j, escape_markup(components[j]));
    markup_ += " format=\"binary\">\n";

    const std::size_t row_bytes = slice.width * sizeof(T);
    const std::uint64_t size = slice.total * row_bytes;
    const auto* own = reinterpret_cast<const char*>(slice.values.data());
    std::string unwritten(reinterpret_cast<const char*>(&size), sizeof size);
    courier_.bring({slice.first * row_bytes, size, 1, {own, own + slice.rows() * row_bytes}},
                   [&](const Slice<char>& part) {
                     unwritten.append(part.values.data(), part.values.size());
                     const std::size_t whole = unwritten.size() / 3 * 3;
                     write(base64({unwritten.data(), whole}));
                     unwritten.erase(0, whole);
                   });
    markup_ += base64(unwritten) + "\n</DataArray>\n";
  }

  /// `like` has the rows that each field must have.
  void add_fields(const std::vector<Field>& fields, const Slice<Id>& like) {
    for (const Field& field : fields) {
      const Slice<double>& values = field.values;
      if (values.first != like.first || values.total != like.total || values.rows() != like.rows() ||
          (!field.components.empty() && field.components.size() != values.width)) {
        throw std::logic_error(fmt::format("the field '{}' does not fit the grid", field.name));
      }
      add_array(field.name, values, field.components);
    }
  }

  void close() {
    courier_.at_file([&] {
      write("");
      file_.value().close();
    });
  }

 private:
  void write(const std::string& data) {
    file_.value().write(std::exchange(markup_, {}));
    file_.value().write(data);
  }

  const Courier& courier_;
  std::optional<OutputFile> file_;
  std::string markup_;
};

}  // namespace

void write_vtu(const std::filesystem::path& path, const Grid& grid, const std::vector<Field>& point_fields,
               const std::vector<Field>& cell_fields, const Courier& courier) {
  VtuStream stream(path, courier);
  const auto vectors = std::ranges::find_if(point_fields, [](const Field& field) { return field.values.width == 3; });
  stream.add_markup(fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"{}Endian\" header_type=\"UInt64\">\n"
      "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<PointData{}>\n",
      std::endian::native == std::endian::little ? "Little" : "Big", grid.node_ids.total, grid.cell_ids.total,
      vectors == point_fields.end() ? "" : fmt::format(R"( Vectors="{}")", escape_markup(vectors->name))));
  stream.add_array("node_id", grid.node_ids);
  stream.add_fields(point_fields, grid.node_ids);
  stream.add_markup("</PointData>\n<CellData>\n");
  stream.add_array("cell_id", grid.cell_ids);
  stream.add_fields(cell_fields, grid.cell_ids);
  stream.add_markup("</CellData>\n<Points>\n");
  stream.add_array("Points", grid.coordinates);
  stream.add_markup("</Points>\n<Cells>\n");

  Slice<std::int64_t> offsets{grid.types.first, grid.types.total};
  Slice<std::uint8_t> types{grid.types.first, grid.types.total};
  auto end = static_cast<std::int64_t>(grid.connectivity.first);
  for (const CellType type : grid.types.values) {
    offsets.values.push_back(end += traits(type).nodes);
    types.values.push_back(static_cast<std::uint8_t>(traits(type).vtk_id));
  }
  stream.add_array("connectivity", grid.connectivity);
  stream.add_array("offsets", offsets);
  stream.add_array("types", types);
  stream.add_markup("</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n");
  stream.close();
}

}  // namespace strutt
