#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/slice.hpp"
#include "mesh/mesh.hpp"

namespace strutt {

/// The part of a Mesh that a file or a picture shows. All entries are indices into that mesh.
struct Drawing {
  std::vector<Index> nodes{};  ///< in the order of the rows of nodal values
  std::vector<Index> cells{};
  std::vector<std::array<Index, 2>> lines{};  ///< pairs of nodes, such as links
  std::vector<Index> points{};                ///< single nodes, such as masses
};

/// Named values with one row a node or an item of a Grid.
struct Field {
  std::string name{};
  Slice<double> values{};
  std::vector<std::string> components{};  ///< none, or a name for each column
};

}  // namespace strutt
