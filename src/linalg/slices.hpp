#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/slice.hpp"
#include "linalg/parallel.hpp"

/// Tables that are spread over the ranks in an order that does not depend on their number. All here is collective.
namespace strutt {

/// Takes rows that any rank may hold to slices in the order of their keys, and back.
class Route {
 public:
  /// With `kept`, the table has a row for every key below the limit; with `closed`, one for each row given.
  enum class Gaps : std::uint8_t { closed, kept };

  /// `keys` has one for each of this rank's rows, from 0 to below `limit`. Each rank's slice is an equal part of that
  /// range.
  Route(MPI_Comm comm, std::span<const std::int64_t> keys, std::size_t limit, Gaps gaps = Gaps::closed);

  /// This rank's slice of the table.
  [[nodiscard]] std::size_t first() const { return first_; }
  [[nodiscard]] std::size_t rows() const { return sliced_.rows; }
  [[nodiscard]] std::size_t total() const { return total_; }

  /// `values` has `width` for each key. A gap that is kept holds `fill`.
  template <typename T>
  [[nodiscard]] Slice<T> forward(const std::vector<T>& values, std::size_t width = 1, const T& fill = {}) const {
    static_assert(std::is_trivially_copyable_v<T>);
    Slice<T> slice{first_, total_, width, std::vector<T>(rows() * width, fill)};
    carry(given_, std::as_bytes(std::span(values)), sliced_, std::as_writable_bytes(std::span(slice.values)),
          width * sizeof(T));
    return slice;
  }

  /// The row of each key, from the values of each rank's slice. Where gaps are kept, many may ask for one row.
  template <typename T>
  [[nodiscard]] std::vector<T> back(const std::vector<T>& slice, std::size_t width = 1) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(given_.rows * width);
    carry(sliced_, std::as_bytes(std::span(slice)), given_, std::as_writable_bytes(std::span(values)),
          width * sizeof(T));
    return values;
  }

 private:
  /// One end of the exchange.
  struct End {
    std::size_t rows = 0;
    std::vector<std::uint32_t> order;  ///< the rows that travel, rank by rank
    std::vector<int> counts;           ///< for each rank, as is the next
    std::vector<int> starts;
  };

  void carry(const End& from, std::span<const std::byte> source, const End& to, std::span<std::byte> target,
             std::size_t row_bytes) const;

  MPI_Comm comm_;
  End given_;
  End sliced_;
  std::size_t first_ = 0;
  std::size_t total_ = 0;
};

/// The sum of `count` over the lower ranks, and over all.
std::pair<std::size_t, std::size_t> count_through(MPI_Comm comm, std::size_t count);

/// Makes each rank's values, one a row, the slices of one list.
template <typename T>
Slice<T> in_rank_order(MPI_Comm comm, std::vector<T> values) {
  const auto [first, total] = count_through(comm, values.size());
  return {first, total, 1, std::move(values)};
}

/// About the most that rank 0 holds of a table that passes through it.
inline constexpr std::size_t window_bytes = 1U << 22U;

/// Fills rank 0's `window` with `count` bytes from `from` on, of a sequence in which each rank's `own` start at
/// `first`.
void gather_window(MPI_Comm comm, std::span<const std::byte> own, std::size_t first, std::size_t from,
                   std::size_t count, void* window);

/// So many rows from `from` on, as far as the table has them: on rank 0.
template <typename T>
Slice<T> window_of(MPI_Comm comm, const Slice<T>& slice, std::size_t from, std::size_t rows) {
  const std::size_t row_bytes = slice.width * sizeof(T);
  rows = std::min(rows, slice.total - from);
  Slice<T> window{from, slice.total, slice.width, std::vector<T>(rank_of(comm) == 0 ? rows * slice.width : 0)};
  gather_window(comm, std::as_bytes(std::span(slice.values)), slice.first * row_bytes, from * row_bytes,
                rows * row_bytes, window.values.data());
  return window;
}

/// Shows rank 0 tables of the same rows from start to end, a window at a time, and shares the error of `take`.
template <typename Take, typename... T>
void relay(MPI_Comm comm, const Take& take, const Slice<T>&... slices) {
  const std::size_t step = 1 + window_bytes / ((slices.width * sizeof(T)) + ...);
  for (std::size_t from = 0; from < std::max({slices.total...}); from += step) {
    const std::tuple<Slice<T>...> windows{window_of(comm, slices, from, step)...};
    on_first_rank(comm, [&] { std::apply(take, windows); });
  }
}

}  // namespace strutt
