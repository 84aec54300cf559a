#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "formats/grid.hpp"

namespace strutt {

/// How the ranks that hold a grid's slices reach the one that writes its file. By default there is only that one.
struct Courier {
  using Take = std::function<void(const Slice<char>&)>;

  /// Runs work where the file is.
  std::function<void(const std::function<void()>&)> at_file = [](const auto& work) { work(); };
  /// Shows all ranks' bytes there, in order and a part at a time.
  std::function<void(const Slice<char>&, const Take&)> bring = [](const auto& own, const Take& take) { take(own); };
};

/// Writes a VTK unstructured grid with the users' numbers in the arrays node_id and cell_id. The first point field of
/// three columns is the one that ParaView warps by. The file is one piece of plain XML with inline binary arrays, and
/// is streamed, which VTK's own writer cannot do. Throws AnalysisError where it cannot be written.
void write_vtu(const std::filesystem::path& path, const Grid& grid, const std::vector<Field>& point_fields = {},
               const std::vector<Field>& cell_fields = {}, const Courier& courier = {});

}  // namespace strutt
