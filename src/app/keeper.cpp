#include "app/keeper.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

/// The results of a shorter run are not worth a wait for the disk.
constexpr double seconds_worth_syncing = 60;

Inputs shared_inputs(MPI_Comm comm, const RunRequest& request, const std::vector<fs::path>& files) {
  Inputs inputs;
  on_first_rank(comm, [&] { inputs = inputs_from(request.deck, request.overrides, files); });
  broadcast(comm, inputs.hash);
  return inputs;
}

bool is_draft(const fs::path& file) { return file.extension() == ".part"; }

}  // namespace

Keeper::Keeper(MPI_Comm comm, const RunRequest& request, const fs::path& folder, const std::vector<fs::path>& files)
    : inputs(shared_inputs(comm, request, files)),
      store(folder, OutputFolder::checkpoints, inputs.hash),
      modes(comm, store) {
  if (request.resume == Resume::no) return;
  std::string names;
  on_first_rank(comm, [&] { names = join(inspect(request.resume), "/"); });
  broadcast(comm, names);
  broadcast(comm, finished_summary_);
  resuming_ = !names.empty();
  for (const std::string_view name : split(names, '/')) modes.note_entry(name);
}

std::vector<std::string> Keeper::inspect(Resume resume) {
  const fs::path& root = store.root();
  if (std::error_code ignored; !fs::is_directory(root, ignored)) return {};
  const OutputFolder& folder = folder_.emplace(root, OutputFolder::Earlier::kept);
  const std::string text = summary_in(root);
  const Json summary = Json::parse(text);
  if (inputs.contradict(summary) || store.holds_other_inputs()) {
    if (resume == Resume::yes) inputs.refuse_to_resume(root);
    return {};
  }
  const auto is_there = [&](const fs::path& file) { return is_draft(file) || fs::exists(root / file); };
  if (inputs.stamped(summary) && summary["status"].strings() == std::vector<std::string>{"ok"} &&
      std::ranges::all_of(folder.listed(), is_there)) {
    finished_summary_ = text;
    complete(folder);
  }
  return store.names();
}

void Keeper::report_finished(Log& log) const {
  const std::vector<std::string> texts = Json::parse(finished_summary_)["warnings"].strings();
  for (std::size_t i = 0; i + 1 < texts.size(); i += 2) log.warn({texts[i], texts[i + 1]});
  log.say("The run in '{}' is complete; there is nothing to resume.", store.root().string());
}

OutputFolder Keeper::open_folder() {
  if (!folder_) return OutputFolder(store.root());
  if (resuming_) {
    // Neither may vouch for results that are about to be rebuilt.
    for (const char* file : {"summary.json", "report.html"}) fs::remove(store.root() / file);
  } else {
    folder_->clear();
  }
  return std::move(*folder_);
}

void Keeper::complete(const OutputFolder& folder) const {
  if (resuming_ || clock_.seconds() > seconds_worth_syncing) {
    std::set<fs::path> folders;
    for (const fs::path& file : folder.listed()) {
      if (!fs::exists(folder.root() / file)) continue;
      checkpoint::sync(folder.root() / file);
      folders.insert((folder.root() / file).parent_path());
    }
    for (const fs::path& path : folders) checkpoint::sync(path);
  }
  store.remove_all();
}

}  // namespace strutt
