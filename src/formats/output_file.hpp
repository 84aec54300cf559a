#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace strutt {

/// Throws AnalysisError with the path and the system's words for the errno value `error`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error);

/// A new file that is written piece by piece through a buffer. Every failure throws AnalysisError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  /// Goes on after the first `kept` bytes of a file that has at least as many, and drops the rest.
  OutputFile(std::filesystem::path path, std::uintmax_t kept);

  void write(std::string_view bytes);
  /// Writes and flushes bytes that the next write replaces, so that a growing file is complete at all times.
  void write_ending(std::string_view bytes);
  void flush();
  /// The destructor closes too, but cannot report a failure.
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };
  [[nodiscard]] std::FILE* stream() const;
  void check(bool succeeded);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Closer> stream_;
  int error_ = 0;  ///< of the first failure, after which the file has a hole and takes no more
};

}  // namespace strutt
