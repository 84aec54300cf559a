#pragma once

#include "app/inputs.hpp"
#include "app/kept_modes.hpp"
#include "app/run.hpp"
#include "output/folder.hpp"

namespace strutt {

/// A run's output folder with its checkpoints, from before the input is checked until the run is complete.
class Keeper {
 public:
  /// `files` are those that the deck has read. To resume, it locks a folder that exists and looks at what is there;
  /// other inputs are an InputError. It changes nothing that holds work. Collective.
  Keeper(MPI_Comm comm, const RunRequest& request, const std::filesystem::path& folder,
         const std::vector<std::filesystem::path>& files);

  /// The summary of a run that has nothing left to do, or else nothing.
  [[nodiscard]] const std::string& finished_summary() const { return finished_summary_; }
  /// Says that the run is complete, and repeats its warnings. Every rank may call it.
  void report_finished(Log& log) const;
  /// Whether there are checkpoints to go on from.
  [[nodiscard]] bool resuming() const { return resuming_; }

  /// Hands over the locked folder, which is emptied unless the run resumes. On rank 0, as is the next.
  OutputFolder open_folder();
  /// Removes the checkpoints, once all results are written.
  void complete(const OutputFolder& folder) const;

  const Inputs inputs;  ///< with its parts on rank 0 alone
  checkpoint::Store store;
  KeptModes modes;

 private:
  /// Returns the names of the entries to go on from.
  std::vector<std::string> inspect(Resume resume);

  std::optional<OutputFolder> folder_;
  std::string finished_summary_;
  bool resuming_ = false;
  Stopwatch clock_;
};

}  // namespace strutt
