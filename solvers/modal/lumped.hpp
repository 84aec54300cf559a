#pragma once

#include "linalg/matrix.hpp"

namespace strutt {

/// Whether a matrix has entries on its diagonal alone. Collective.
inline bool is_lumped(const Layout& layout, const Matrix& matrix) {
  bool coupled = false;
  matrix.for_each([&](std::size_t row, std::int64_t column, double /*value*/) {
    coupled = coupled || column != layout.first + static_cast<std::int64_t>(row);
  });
  return !any_over(layout.comm, coupled);
}

}  // namespace strutt
