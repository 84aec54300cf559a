#include "app/inputs.hpp"

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "checkpoint/mark.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

/// How often checkpoints are taken changes no result.
bool sets_only_the_pace(std::string_view assignment) {
  const std::vector<std::string_view> path = split(assignment.substr(0, assignment.find('=')), '.');
  return path.size() >= 3 && path[0] == "analyses" && path[2] == "checkpoint";
}

}  // namespace

Inputs inputs_from(const fs::path& deck, const std::vector<std::string>& overrides,
                   const std::vector<fs::path>& files) {
  std::set<std::string> parts{"deck " + checkpoint::mark_of(deck).text()};
  checkpoint::Mark assignments;
  for (const std::string& assignment : overrides) {
    if (!sets_only_the_pace(assignment)) assignments.add(assignment + "\n");
  }
  if (assignments.length > 0) parts.insert("--set " + assignments.text());
  // Equal names in different folders are told apart by the order in which they were first read.
  std::set<fs::path> seen{deck};
  std::multiset<std::string> names;
  for (const fs::path& file : files) {
    if (!seen.insert(file).second) continue;
    const std::string name = file.filename().string();
    const std::size_t earlier = names.count(name);
    names.insert(name);
    parts.insert(fmt::format("{}{} {}", name, earlier > 0 ? fmt::format("#{}", earlier + 1) : "",
                             checkpoint::mark_of(file).text()));
  }
  checkpoint::Mark all;
  for (const std::string& part : parts) all.add(part + "\n");
  return {{parts.begin(), parts.end()}, all.text()};
}

void Inputs::stamp(const Json& summary) const {
  summary["inputs"]["hash"].set(hash);
  summary["inputs"]["parts"].set(parts);
}

bool Inputs::stamped(const Json& summary) const { return summary["inputs"]["hash"].strings() == std::vector{hash}; }

bool Inputs::contradict(const Json& summary) const {
  return !summary["inputs"]["hash"].strings().empty() && !stamped(summary);
}

void Inputs::refuse_to_resume(const fs::path& folder) const {
  std::vector<std::string> earlier = Json::parse(summary_in(folder))["inputs"]["parts"].strings();
  std::ranges::sort(earlier);
  std::vector<std::string> differing;
  if (!earlier.empty()) std::ranges::set_symmetric_difference(parts, earlier, std::back_inserter(differing));
  for (std::string& part : differing) part = part.substr(0, part.rfind(' '));
  differing.erase(std::unique(differing.begin(), differing.end()), differing.end());
  reject({folder.string()},
         "--resume cannot go on here, because the inputs have changed{}. Put them back as they were, choose another "
         "folder with -o, or run without --resume to replace this one's results",
         differing.empty() ? "" : ": " + join(differing, ", ", 10));
}

std::string summary_in(const fs::path& folder) {
  std::error_code ignored;
  const fs::path file = folder / "summary.json";
  return fs::is_regular_file(file, ignored) ? read_file(file, limits::mesh_bytes) : "";
}

}  // namespace strutt
