#include <algorithm>

#include "linalg/pages.hpp"
#include "linalg/panels.hpp"

namespace strutt {

RoughFactor::RoughFactor(std::span<const Panel> panels) {
  // Wide panels are cut up, which leaves out most of the unused triangle above their diagonal.
  constexpr std::int32_t widest = 96;
  std::size_t entries = 0;
  for (const Panel& panel : panels) entries += static_cast<std::size_t>(panel.height) * panel.width;
  values_.reserve(entries);
  prefer_large_pages(values_.data(), entries * sizeof(float));
  for (const Panel& panel : panels) {
    for (std::int32_t j = 0; j < panel.width; ++j) {
      const std::int32_t top = j - j % widest;
      if (j == top) {
        panels_.push_back({values_.data() + values_.size(), panel.rows + top, panel.height - top,
                           std::min(widest, panel.width - top)});
      }
      const double* column = panel.values + static_cast<std::size_t>(j) * panel.height;
      values_.insert(values_.end(), column + top, column + panel.height);
    }
  }
}

}  // namespace strutt
