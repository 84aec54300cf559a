#include "output/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "formats/output_file.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = ".strutt";

/// Some cluster file systems have no locks; that is no reason to refuse the run.
bool take_lock(int file, double patience) {
  const Stopwatch clock;
  while (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (clock.seconds() >= patience) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

}  // namespace

OutputFolder::OutputFolder(fs::path root, Earlier earlier) : root_(std::move(root)) {
  std::error_code error;
  fs::create_directories(root_, error);
  if (error) fail("cannot make the output folder '{}': {}", root_.string(), error.message());
  lock_ = open((root_ / lock_name).c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (lock_ < 0) fail_to_write(root_, errno);
  try {
    // A killed process keeps its lock until the system has freed its memory.
    if (!take_lock(lock_, earlier == Earlier::kept ? 5 : 0))
      fail("another run is writing to '{}'; wait for it, or choose another folder with -o", root_.string());
    if (earlier == Earlier::removed) clear();
  } catch (...) {
    close(lock_);
    throw;
  }
}

OutputFolder::OutputFolder(OutputFolder&& other) noexcept
    : root_(std::move(other.root_)), lock_(std::exchange(other.lock_, -1)) {}

OutputFolder::~OutputFolder() {
  if (lock_ >= 0) close(lock_);
}

std::set<fs::path> OutputFolder::listed() const {
  const std::string listing = read_file(root_ / lock_name, limits::deck_bytes);
  std::set<fs::path> files;
  for (const std::string_view line : split(listing, '\n')) {
    const fs::path relative(line);
    if (!line.empty() && !relative.is_absolute() && std::ranges::count(relative, "..") == 0) files.insert(relative);
  }
  return files;
}

void OutputFolder::clear() {
  const std::set<fs::path> files = listed();
  std::error_code ignored;  // a folder that holds other files stays
  // The summary goes first, so that one with the status "ok" always has its files.
  if (files.contains("summary.json")) fs::remove(root_ / "summary.json", ignored);
  fs::remove_all(root_ / checkpoints);
  for (const fs::path& relative : files) {
    for (fs::path path = relative; !path.empty(); path = path.parent_path()) {
      if (path == relative || !fs::is_symlink(root_ / path, ignored)) fs::remove(root_ / path, ignored);
    }
  }
  if (ftruncate(lock_, 0) != 0) fail_to_write(root_ / lock_name, errno);
}

fs::path OutputFolder::file(const fs::path& relative) {
  const std::string line = relative.string() + "\n";
  if (write(lock_, line.data(), line.size()) != std::ssize(line)) fail_to_write(root_ / lock_name, errno);
  fs::create_directories((root_ / relative).parent_path());
  return root_ / relative;
}

void OutputFolder::replace(const fs::path& relative, std::string_view content) {
  const fs::path draft = file(relative.string() + ".part");
  write_file(draft, content);
  fs::rename(draft, file(relative));
}

}  // namespace strutt
