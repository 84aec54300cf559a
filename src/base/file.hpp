#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace strutt {

/// Throws InputError at `named_at` unless `path` is a readable regular file of at most `limit` bytes.
/// For a missing file, the message suggests the nearest name in its folder.
void require_file(const std::filesystem::path& path, std::size_t limit, const Where& named_at = {});

/// While it lives, it collects every file that passes require_file on this thread: all that a deck reads.
class FileWatch {
 public:
  FileWatch();
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  std::vector<std::filesystem::path> files;

 private:
  FileWatch* outer_;
};

/// The bytes of a file, after require_file.
std::string read_file(const std::filesystem::path& path, std::size_t limit, const Where& named_at = {});

/// Text as UTF-8 with "\n" line ends, from UTF-8, UTF-16 or Windows-1252 with any line ends. Drops a byte-order mark
/// and trailing Ctrl-Z padding. Throws InputError, naming `file`, for binary data.
std::string decode_text(std::string bytes, const std::string& file);

/// Writes a whole file. Throws AnalysisError with the system's reason.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace strutt
