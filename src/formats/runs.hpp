#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace strutt::picture {

/// Sorts the items, and calls `visit` with each run of items that have the same key.
template <typename Item, typename Visit>
void for_each_run(std::vector<Item>& items, Visit visit) {
  std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.key < b.key; });
  for (std::size_t first = 0, end = 0; first < items.size(); first = end) {
    while (end < items.size() && items[end].key == items[first].key) ++end;
    visit(std::span<const Item>(items).subspan(first, end - first));
  }
}

}  // namespace strutt::picture
