#include "linalg/partition.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/petsc.hpp"

namespace strutt {
namespace {

/// An array that PETSc will own and free.
template <typename Integer>
PetscInt* petsc_copy(const std::vector<Integer>& values) {
  PetscInt* copy = nullptr;
  check(PetscMalloc1(values.size() + 1, &copy));
  std::ranges::transform(values, copy, [](Integer value) { return static_cast<PetscInt>(value); });
  return copy;
}

/// Scotch's threads race, and its random numbers run on from call to call. PETSc has no setting for either.
class RepeatableScotch {
 public:
  RepeatableScotch() {
    if (const char* value = std::getenv(threads)) before_ = value;
    setenv(threads, "1", 1);
    if (void* reset = dlsym(RTLD_DEFAULT, "SCOTCH_randomReset")) reinterpret_cast<void (*)()>(reset)();
  }
  RepeatableScotch(const RepeatableScotch&) = delete;
  RepeatableScotch& operator=(const RepeatableScotch&) = delete;
  ~RepeatableScotch() { before_ ? setenv(threads, before_->c_str(), 1) : unsetenv(threads); }

 private:
  static constexpr const char* threads = "SCOTCH_PTHREAD_NUMBER";
  std::optional<std::string> before_;
};

}  // namespace

Graph::Graph(std::vector<int> vertex_weights, const std::function<void(const CliqueSink&)>& for_each_clique)
    : weights(std::move(vertex_weights)) {
  std::vector<std::vector<std::int32_t>> lists(size());
  for_each_clique([&](std::span<const std::int32_t> clique) {
    for (const std::int32_t vertex : clique) {
      std::ranges::copy_if(clique, std::back_inserter(lists[vertex]),
                           [&](std::int32_t other) { return other != vertex; });
    }
  });
  for (std::vector<std::int32_t>& list : lists) {
    std::ranges::sort(list);
    edges.insert(edges.end(), list.begin(), std::unique(list.begin(), list.end()));
    starts.push_back(std::ssize(edges));
    list = std::vector<std::int32_t>();
  }
}

std::vector<int> partition(const Graph& graph, int parts) {
  const auto count = static_cast<std::int64_t>(graph.size());
  std::vector<int> part_of(count);
  for (int part = 0; part < parts; ++part)
    std::fill(part_of.begin() + count * part / parts, part_of.begin() + count * (part + 1) / parts, part);
  constexpr std::int64_t fewest_worth_partitioning = 16;
  if (parts == 1 || count < fewest_worth_partitioning * parts || graph.edges.empty()) return part_of;
  if (std::cmp_greater(graph.edges.size(), std::numeric_limits<PetscInt>::max()))
    fail("the model's nodes have more couplings than this PETSc can count; use PETSc with 64-bit indices");

  const RepeatableScotch repeatable;
  const auto vertices = static_cast<PetscInt>(count);
  MatHandle adjacency;
  Handle<MatPartitioning, MatPartitioningDestroy> partitioning;
  IsHandle result;
  check(MatCreateMPIAdj(MPI_COMM_SELF, vertices, vertices, petsc_copy(graph.starts), petsc_copy(graph.edges), nullptr,
                        adjacency.out()));
  check(MatPartitioningCreate(MPI_COMM_SELF, partitioning.out()));
  check(MatPartitioningSetAdjacency(partitioning, adjacency));
  check(MatPartitioningSetType(partitioning, MATPARTITIONINGPTSCOTCH));
  check(MatPartitioningSetNParts(partitioning, parts));
  check(MatPartitioningSetVertexWeights(partitioning, petsc_copy(graph.weights)));
  check(MatPartitioningPTScotchSetStrategy(partitioning, MP_PTSCOTCH_QUALITY));
  check(MatPartitioningPTScotchSetImbalance(partitioning, 0.01));
  check(MatPartitioningApply(partitioning, result.out()));
  const PetscInt* found = nullptr;
  check(ISGetIndices(result, &found));
  std::transform(found, found + count, part_of.begin(), [](PetscInt part) { return static_cast<int>(part); });
  check(ISRestoreIndices(result, &found));
  return part_of;
}

std::int64_t interface_weight(const Graph& graph, std::span<const int> part_of) {
  std::int64_t weight = 0;
  for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
    const auto is_higher = [&](std::int32_t other) { return part_of[other] > part_of[vertex]; };
    if (std::ranges::any_of(graph.neighbours_of(vertex), is_higher)) weight += graph.weights[vertex];
  }
  return weight;
}

FactorSize factor_size(const Graph& graph) {
  if (graph.size() == 0) return {};
  UpperTriangle pattern;
  for (std::size_t vertex = 0; vertex < graph.size(); ++vertex) {
    for (const std::int32_t other : graph.neighbours_of(vertex)) {
      if (std::cmp_less(other, vertex)) pattern.rows.push_back(other);
    }
    pattern.starts.push_back(std::ssize(pattern.rows));
  }
  // Each vertex is taken to have the mean number of equations.
  const double width =
      std::accumulate(graph.weights.begin(), graph.weights.end(), 0.0) / static_cast<double>(graph.size());
  FactorSize size;
  for (const std::int64_t count : factor_column_counts(pattern)) {
    const double height = width * static_cast<double>(count) - (width - 1) / 2;
    size.entries += width * height;
    size.operations += width * height * height;
  }
  return size;
}

}  // namespace strutt
