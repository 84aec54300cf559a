#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace strutt {

/// Asks for 2 MiB pages under an array that is not yet written. The first touch of small pages costs several times as
/// much as filling them. It is only advice.
inline void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21;
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace strutt
