#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "output/json.hpp"

namespace strutt {

/// What a run was given, by content. It rests on the bytes of the files alone, so it is the same in every version of
/// Strutt and wherever the project lies. Stored checkpoints depend on the recipe, which docs/checkpoints.md gives.
struct Inputs {
  std::vector<std::string> parts;  ///< "NAME CRC-LENGTH", ascending
  std::string hash;                ///< of the parts

  /// Writes `inputs` into a summary.
  void stamp(const Json& summary) const;
  /// Whether a summary has the stamp of these inputs, and whether it has that of others.
  [[nodiscard]] bool stamped(const Json& summary) const;
  [[nodiscard]] bool contradict(const Json& summary) const;
  /// Throws InputError, with the parts that differ from those in the folder's summary.
  [[noreturn]] void refuse_to_resume(const std::filesystem::path& folder) const;
};

/// `files` are all that reading the deck has touched.
Inputs inputs_from(const std::filesystem::path& deck, const std::vector<std::string>& overrides,
                   const std::vector<std::filesystem::path>& files);

/// The text of a folder's summary.json; empty where it has none.
std::string summary_in(const std::filesystem::path& folder);

}  // namespace strutt
