#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>

namespace strutt {

/// A run's output folder, locked for as long as this lives; the lock dies with the process. The lock file lists what
/// the run writes, so that the next run removes exactly that and nothing of the user's.
class OutputFolder {
 public:
  /// What becomes of an earlier run's files and checkpoints.
  enum class Earlier : std::uint8_t { removed, kept };

  /// No analysis can have this name.
  static constexpr const char* checkpoints = "checkpoint.d";

  /// Makes the folder. Throws AnalysisError where it is in use or unwritable.
  explicit OutputFolder(std::filesystem::path root, Earlier earlier = Earlier::removed);
  OutputFolder(OutputFolder&& other) noexcept;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  /// The full path for a file of this run, with its folders made.
  std::filesystem::path file(const std::filesystem::path& relative);

  /// Replaces a file in one step, so that a reader never sees half of it.
  void replace(const std::filesystem::path& relative, std::string_view content);

  /// The files that this run and those that it goes on from have written, relative to the root.
  [[nodiscard]] std::set<std::filesystem::path> listed() const;
  /// Removes those, and the checkpoints.
  void clear();

 private:
  std::filesystem::path root_;
  int lock_ = -1;
};

}  // namespace strutt
