#include "base/file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/limits.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

thread_local FileWatch* watch = nullptr;

std::string nearest_name(const fs::path& path) {
  constexpr std::size_t most_compared = 5000;
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error), end;
       !error && entry != end && names.size() < most_compared; entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::sort(names.begin(), names.end());
  const std::string hint = suggest(path.filename().string(), names);
  return hint.ends_with('?') ? hint : "";
}

void append_utf8(std::string& out, char32_t code) {
  const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> lead{0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead[extra] | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool little_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return little_endian ? first | second << 8 : second | first << 8;
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(out, (code & 0xFFFFF800) == 0xD800 ? 0xFFFD : code);
  }
  return out;
}

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    const auto lead = static_cast<unsigned char>(bytes[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xC2 || lead > 0xF4) return false;
    for (int extra = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3; extra > 0; --extra) {
      if (at == bytes.size() || (bytes[at++] & 0xC0) != 0x80) return false;
    }
  }
  return true;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u32string_view high = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string out;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    append_utf8(out, code >= 0x80 && code < 0xA0 ? high[code - 0x80] : code);
  }
  return out;
}

/// A run of CR before LF is one line end, as files converted twice have it. Any other CR is a line end too.
void unify_line_ends(std::string& text) {
  if (text.find('\r') == std::string::npos) return;
  std::size_t out = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '\r') {
      text[out++] = text[at++];
      continue;
    }
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    if (end == text.size() || text[end] != '\n') {
      for (std::size_t i = at; i < end; ++i) text[out++] = '\n';
    }
    at = end;
  }
  text.resize(out);
}

}  // namespace

void require_file(const fs::path& path, std::size_t limit, const Where& named_at) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) {
    reject(named_at, "the file '{}' does not exist{}", path.string(), nearest_name(path));
  }
  if (error) reject(named_at, "cannot read '{}': {}", path.string(), error.message());
  if (!fs::is_regular_file(status)) reject(named_at, "'{}' is a folder or a device, not a file", path.string());
  if (const auto size = fs::file_size(path); size > limit) {
    reject(named_at, "'{}' has {} MiB; the limit for this kind of file is {} MiB", path.string(),
           size / limits::mebibyte, limit / limits::mebibyte);
  }
  if (!File(std::fopen(path.c_str(), "rb"))) {
    reject(named_at, "cannot read '{}': {}", path.string(), std::strerror(errno));
  }
  if (watch != nullptr) watch->files.push_back(path);
}

FileWatch::FileWatch() : outer_(std::exchange(watch, this)) {}
FileWatch::~FileWatch() { watch = outer_; }

std::string read_file(const fs::path& path, std::size_t limit, const Where& named_at) {
  require_file(path, limit, named_at);
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes(fs::file_size(path), '\0');
  if (!file || std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
    reject(named_at, "cannot read '{}' to its end", path.string());
  }
  return bytes;
}

std::string decode_text(std::string bytes, const std::string& file) {
  const bool wide = bytes.size() >= 4;
  if (bytes.starts_with("\xFF\xFE") || (wide && bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0)) {
    bytes = from_utf16(bytes, true);
  } else if (bytes.starts_with("\xFE\xFF") || (wide && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0)) {
    bytes = from_utf16(bytes, false);
  } else if (!is_utf8(bytes)) {
    bytes = from_windows_1252(bytes);
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  while (!bytes.empty() && (bytes.back() == '\x1A' || bytes.back() == '\0')) bytes.pop_back();
  unify_line_ends(bytes);
  if (const std::size_t at = bytes.find('\0'); at != std::string::npos) {
    reject({file, 1 + std::count(bytes.data(), bytes.data() + at, '\n')},
           "this is binary data, not text; unpack an archive first, or save a spreadsheet as CSV");
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view content) {
  const File file(std::fopen(path.c_str(), "wb"));
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0) {
    fail("cannot write '{}': {}", path.string(), std::strerror(errno));
  }
}

}  // namespace strutt
