#include "app/split.hpp"

#include <unistd.h>

#include <algorithm>

#include "assembly/divide.hpp"
#include "linalg/parallel.hpp"

namespace strutt {
namespace {

/// The factor of a compact solid has about 15·n^(4/3) entries, and that of most structures fewer.
bool fits_on_each_rank(MPI_Comm comm, std::int64_t equations) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const double needed = 250 * std::pow(static_cast<double>(equations), 4.0 / 3) * size_of(node);
  MPI_Comm_free(&node);
  return !any_over(
      comm, needed > 0.5 * static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE)));
}

}  // namespace

bool may_split_records(const Job& job, MPI_Comm comm) {
  return size_of(comm) > 1 && std::ranges::any_of(job.analyses, [&](const Analysis& analysis) {
           const auto* options = std::get_if<TransientAnalysis>(&analysis.options);
           if (options == nullptr || !options->suite) return false;
           return options->split_records ? *options->split_records : fits_on_each_rank(comm, equation_count(job));
         });
}

}  // namespace strutt
