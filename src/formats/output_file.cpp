#include "formats/output_file.hpp"

#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace strutt {

void fail_to_write(const std::filesystem::path& path, int error) {
  fail("cannot write '{}': {}", path.string(), std::strerror(error));
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)), stream_(std::fopen(path_.c_str(), "wb")) {
  if (!stream_) fail_to_write(path_, errno);
}

OutputFile::OutputFile(std::filesystem::path path, std::uintmax_t kept) : path_(std::move(path)) {
  std::error_code error;
  std::filesystem::resize_file(path_, kept, error);
  if (error) fail_to_write(path_, error.value());
  stream_.reset(std::fopen(path_.c_str(), "ab"));
  if (!stream_) fail_to_write(path_, errno);
}

std::FILE* OutputFile::stream() const {
  if (!stream_) throw std::logic_error(fmt::format("'{}' is already closed", path_.string()));
  if (error_ != 0) fail_to_write(path_, error_);
  return stream_.get();
}

void OutputFile::check(bool succeeded) {
  if (succeeded) return;
  error_ = errno;
  fail_to_write(path_, error_);
}

void OutputFile::write(std::string_view bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size());
}

void OutputFile::write_ending(std::string_view bytes) {
  write(bytes);
  flush();
  check(std::fseek(stream(), -static_cast<long>(bytes.size()), SEEK_CUR) == 0);
}

void OutputFile::flush() { check(std::fflush(stream()) == 0); }

void OutputFile::close() {
  if (!stream_) return;
  flush();
  check(std::fclose(stream_.release()) == 0);
}

}  // namespace strutt
