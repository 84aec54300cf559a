#include "output/results.hpp"

namespace strutt {

Results::Results(const Job& the_job, const std::filesystem::path& deck, const std::vector<std::string>& overrides,
                 OutputFolder the_folder)
    : RunFiles({the_job.model.title, deck, overrides, the_job.model.units, the_job.resolved_deck},
               std::move(the_folder)),
      job(the_job) {}

AnalysisOutput AnalysisOutput::open(Results& results, const Analysis& analysis) {
  return {results, analysis, analysis.name, results.start_analysis(analysis.name, analysis.type)};
}

}  // namespace strutt
