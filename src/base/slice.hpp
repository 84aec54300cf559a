#pragma once

#include <cstddef>
#include <vector>

namespace strutt {

/// One rank's run of the rows of a table. The ranks' runs follow each other, and some may be empty.
template <typename T>
struct Slice {
  std::size_t first = 0;  ///< row
  std::size_t total = 0;  ///< rows of the whole table
  std::size_t width = 1;
  std::vector<T> values{};  ///< row by row

  [[nodiscard]] std::size_t rows() const { return values.size() / width; }
  /// `row` counts from `first`.
  const T& operator()(std::size_t row, std::size_t column) const { return values[row * width + column]; }

  [[nodiscard]] Slice columns(std::size_t from, std::size_t count) const {
    Slice part{first, total, count};
    part.values.reserve(rows() * count);
    for (std::size_t at = from; at < values.size(); at += width)
      part.values.insert(part.values.end(), values.data() + at, values.data() + at + count);
    return part;
  }
};

}  // namespace strutt
