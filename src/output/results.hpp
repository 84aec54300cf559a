#pragma once

#include "formats/mesh_picture.hpp"
#include "model/job.hpp"
#include "output/run_files.hpp"

/// Writers run on rank 0 alone and never communicate: what they write has been gathered for them.
namespace strutt {

/// Everything that one run of a Job writes.
class Results : public RunFiles {
 public:
  Results(const Job& job, const std::filesystem::path& deck, const std::vector<std::string>& overrides,
          OutputFolder folder);

  const Job& job;
  Drawing drawing;  ///< its nodes ascend by id, which is the order of all nodal output
  MeshPicture picture;
};

/// One analysis's places in the results.
struct AnalysisOutput {
  Results& results;
  const Analysis& analysis;
  std::string name;  ///< of its folder; with a record's after a slash in a suite
  Json summary;

  /// Starts the analysis's entry in the summary, its group in results.h5 and its section in the report.
  static AnalysisOutput open(Results& results, const Analysis& analysis);

  [[nodiscard]] std::filesystem::path file(const std::string& file_name) const {
    return results.folder.file(std::filesystem::path(name) / file_name);
  }
  [[nodiscard]] std::string dataset(const std::string& item) const { return "analyses/" + name + "/" + item; }
  [[nodiscard]] const ProbeSpec& probe(int index) const { return results.job.probes[index]; }
};

}  // namespace strutt
