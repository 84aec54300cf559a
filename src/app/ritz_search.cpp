#include "app/ritz_search.hpp"

#include <algorithm>

namespace strutt {
namespace {

using Indices = std::vector<std::size_t>;

/// Beyond this, a dense step costs about what a sparse one does.
constexpr std::size_t largest_basis = 1200;

Indices beyond(double tolerance, const Outcome& outcome, Indices indices) {
  std::erase_if(indices, [&](std::size_t i) {
    return !outcome.results[i].failure.empty() || outcome.results[i].basis_error <= tolerance;
  });
  return indices;
}

}  // namespace

std::optional<RitzRun> search_ritz_basis(Shaker& shaker, const Indices& shakings, const PassInBasis& pass) {
  const TransientAnalysis& options = shaker.options;
  std::unique_ptr<RitzBasis> basis;
  std::unique_ptr<Reduction> reduction;
  Indices pilots{*std::ranges::min_element(
      shakings, {}, [&](std::size_t i) { return std::pair(options.shakings[i].dt, options.shakings[i].steps); })};
  // Every trial projects the whole system, and a large model seldom does with a small basis.
  for (std::size_t size = std::clamp<std::size_t>(shaker.state.system.layout.total / 128, 32, 224);;) {
    try {
      supervise(shaker.session.comm, [&] {
        if (!basis)
          basis = std::make_unique<RitzBasis>(shaker.state.cache, shaker.state.damping(), shaker.loading,
                                              shaker.sudden_patterns());
        for (Indices failing = pilots; !failing.empty(); size = basis->size() + basis->size() / 2 + 1) {
          if (basis->size() >= largest_basis || (!basis->grow_to(std::min(size, largest_basis)) && reduction)) {
            fail("{} vectors do not reach the tolerance of {:g}", basis->size(), options.tolerance);
          }
          reduction = basis->reduce();
          failing = beyond(options.tolerance, pass(*reduction, pilots, false), pilots);
        }
      });
    } catch (const AnalysisError& error) {
      shaker.session.log.warn({"ritz_went_direct", fmt::format("{}: {}, so the direct method is used",
                                                               shaker.analysis.name, error.what())});
      return std::nullopt;
    }
    Outcome outcome = pass(*reduction, shakings, true);
    pilots = options.suite ? beyond(options.tolerance, outcome, shakings) : Indices();
    if (pilots.empty()) return RitzRun{std::move(reduction), std::move(outcome)};
    pilots = {*std::ranges::max_element(pilots, {}, [&](std::size_t i) { return outcome.results[i].basis_error; })};
  }
}

}  // namespace strutt
