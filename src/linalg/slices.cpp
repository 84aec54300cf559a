#include "linalg/slices.hpp"

#include <cstring>
#include <limits>
#include <numeric>

#include "base/error.hpp"
#include "linalg/machine.hpp"

namespace strutt {
namespace {

std::vector<int> starts_of(const std::vector<int>& counts) {
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  return starts;
}

}  // namespace

Route::Route(MPI_Comm comm, std::span<const std::int64_t> keys, std::size_t limit, Gaps gaps) : comm_(comm) {
  const std::size_t ranks = size_of(comm);
  const std::size_t stretch = limit / ranks + (limit % ranks == 0 ? 0 : 1);
  std::vector<std::int64_t> sent(ranks);
  for (const std::int64_t key : keys) {
    if (key < 0 || std::cmp_greater_equal(key, limit))
      throw std::logic_error(fmt::format("the key {} is not below {}", key, limit));
    ++sent[key / stretch];
  }
  std::vector<std::int64_t> received(ranks);
  MPI_Alltoall(sent.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, comm);
  const std::size_t arriving = std::accumulate(received.begin(), received.end(), std::int64_t{0});
  if (any_over(comm, std::cmp_greater(std::max({keys.size(), arriving, gaps == Gaps::kept ? stretch : 0}),
                                      std::numeric_limits<int>::max()))) {
    fail("a rank has more rows of results than MPI can count; use more ranks");
  }

  given_ = {keys.size(), std::vector<std::uint32_t>(keys.size()), {sent.begin(), sent.end()}, {}};
  given_.starts = starts_of(given_.counts);
  std::vector<int> next = given_.starts;
  for (std::uint32_t row = 0; row < keys.size(); ++row) given_.order[next[keys[row] / stretch]++] = row;

  // The keys travel first, to rows in the order of their arrival.
  sliced_ = {arriving, std::vector<std::uint32_t>(arriving), {received.begin(), received.end()}, {}};
  sliced_.starts = starts_of(sliced_.counts);
  std::iota(sliced_.order.begin(), sliced_.order.end(), 0);
  const std::vector<std::int64_t> arrived = forward(std::vector(keys.begin(), keys.end())).values;
  if (gaps == Gaps::kept) {
    first_ = std::min(limit, stretch * rank_of(comm));
    total_ = limit;
    sliced_.rows = std::min(limit - first_, stretch);
    std::ranges::transform(arrived, sliced_.order.begin(), [&](std::int64_t key) { return key - first_; });
    return;
  }
  std::vector<std::uint32_t> by_key = sliced_.order;
  std::ranges::stable_sort(by_key, {}, [&](std::uint32_t i) { return arrived[i]; });
  for (std::uint32_t row = 0; row < arriving; ++row) sliced_.order[by_key[row]] = row;
  std::tie(first_, total_) = count_through(comm, arriving);
}

void Route::carry(const End& from, std::span<const std::byte> source, const End& to, std::span<std::byte> target,
                  std::size_t row_bytes) const {
  if (source.size() != from.rows * row_bytes)
    throw std::logic_error(fmt::format("{} bytes are not {} rows of {}", source.size(), from.rows, row_bytes));
  std::vector<std::byte> sent(from.order.size() * row_bytes);
  for (std::size_t i = 0; i < from.order.size(); ++i)
    std::memcpy(&sent[i * row_bytes], &source[from.order[i] * row_bytes], row_bytes);
  std::vector<std::byte> received(to.order.size() * row_bytes);
  MPI_Datatype row = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(row_bytes), MPI_BYTE, &row);
  MPI_Type_commit(&row);
  // MPICH takes two null buffers for one that is given twice.
  std::byte nothing{};
  MPI_Alltoallv(sent.data(), from.counts.data(), from.starts.data(), row, received.empty() ? &nothing : received.data(),
                to.counts.data(), to.starts.data(), row, comm_);
  MPI_Type_free(&row);
  count_sent(sent.size() - from.counts[rank_of(comm_)] * row_bytes);
  for (std::size_t i = 0; i < to.order.size(); ++i)
    std::memcpy(&target[to.order[i] * row_bytes], &received[i * row_bytes], row_bytes);
}

std::pair<std::size_t, std::size_t> count_through(MPI_Comm comm, std::size_t count) {
  const std::vector<std::int64_t> counts = gather_everywhere(comm, std::vector{static_cast<std::int64_t>(count)});
  return {std::accumulate(counts.begin(), counts.begin() + rank_of(comm), std::int64_t{0}),
          std::accumulate(counts.begin(), counts.end(), std::int64_t{0})};
}

void gather_window(MPI_Comm comm, std::span<const std::byte> own, std::size_t first, std::size_t from,
                   std::size_t count, void* window) {
  const std::size_t begin = std::clamp(from, first, first + own.size()) - first;
  const std::size_t end = std::clamp(from + count, first, first + own.size()) - first;
  const int mine = static_cast<int>(end - begin);
  std::vector<int> counts(size_of(comm));
  MPI_Gather(&mine, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, comm);
  if (count == 0) return;
  if (rank_of(comm) != 0) count_sent(mine);
  MPI_Gatherv(own.data() + begin, mine, MPI_BYTE, window, counts.data(), starts_of(counts).data(), MPI_BYTE, 0, comm);
}

}  // namespace strutt
