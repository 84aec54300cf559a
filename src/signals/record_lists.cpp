#include "signals/record_lists.hpp"

#include <algorithm>
#include <array>

#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

/// Separators inside quotes belong to the field, as in a station's name.
std::vector<std::string> fields_of(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = std::string(trim(field));
  return fields;
}

bool is_vertical(const fs::path& file) {
  const std::string stem = lower(file.stem().string());
  return std::ranges::any_of(
      std::array{"up", "dwn", "down", "ud", "ver", "vrt", "-v", "-v1", "-z", "hnz", "hlz", "hhz"},
      [&](std::string_view end) { return stem.ends_with(end); });
}

/// The final velocity and displacement, for a unit step between samples.
std::array<double, 2> final_state(const std::vector<double>& acceleration) {
  double velocity = 0;
  double displacement = 0;
  for (std::size_t i = 1; i < acceleration.size(); ++i) {
    displacement += velocity + acceleration[i - 1] / 3 + acceleration[i] / 6;
    velocity += (acceleration[i - 1] + acceleration[i]) / 2;
  }
  return {velocity, displacement};
}

}  // namespace

std::vector<Recording> read_peer_search(const fs::path& file, const Where& named_at) {
  const std::string text = decode_text(read_file(file, limits::record_bytes, named_at), file.string());
  Lines lines(text, file.string());
  std::optional<std::string_view> line;
  constexpr std::string_view first_file = "horizontal-1 acc. filename";
  while ((line = lines.next()) && lower(*line).find(first_file) == std::string::npos) continue;
  if (!line)
    reject({file.string()},
           "this is no _SearchResults.csv of the PEER database: it has no column 'Horizontal-1 Acc. Filename'");
  const char separator = line->find(';') != std::string_view::npos    ? ';'
                         : line->find('\t') != std::string_view::npos ? '\t'
                                                                      : ',';
  const std::vector<std::string> header = fields_of(lower(*line), separator);
  const auto column = [&, where = lines.where()](std::string_view title) {
    const auto found = std::ranges::find(header, title);
    if (found == header.end()) reject(where, "the table of records has no column '{}'", title);
    return static_cast<std::size_t>(found - header.begin());
  };
  const std::array columns{column("record sequence number"), column("scale factor"), column(first_file),
                           column("horizontal-2 acc. filename"), column("vertical acc. filename")};

  std::vector<Recording> recordings;
  while ((line = lines.next())) {
    std::vector<std::string> row = fields_of(*line, separator);
    if (std::ranges::all_of(row, &std::string::empty)) {
      if (recordings.empty()) continue;
      break;
    }
    row.resize(std::max(row.size(), header.size()));
    std::string& scale = row[columns[1]];
    std::ranges::replace(scale, ',', '.');
    const std::optional<std::int64_t> number = parse_integer(row[columns[0]]);
    const std::optional<double> factor = scale.find_first_not_of('-') == std::string::npos ? 1 : parse_number(scale);
    if (!number || !factor || !lower(row[columns[2]]).ends_with(".at2")) {
      reject(lines.where(),
             "this row needs a record number, a scale factor and an .AT2 file under those headings; it has '{}', '{}' "
             "and '{}'",
             excerpt(row[columns[0]]), excerpt(scale), excerpt(row[columns[2]]));
    }
    Recording recording{fmt::format("RSN{}", *number), {}, {}, *factor};
    for (std::size_t k = 2; k < columns.size(); ++k) {
      // Dashes stand for a component that was not recorded.
      if (row[columns[k]].find_first_not_of('-') == std::string::npos) continue;
      (k < 4 ? recording.horizontal.emplace_back() : recording.vertical) =
          file.parent_path() / fs::path(row[columns[k]]).filename();
    }
    recordings.push_back(std::move(recording));
  }
  if (recordings.empty()) reject(lines.where(), "the search lists no records");
  return recordings;
}

std::vector<Recording> group_record_files(std::vector<fs::path> files, bool together, const Where& where) {
  std::sort(files.begin(), files.end());
  std::vector<Recording> recordings;
  for (const fs::path& file : files) {
    std::string name = file.stem().string();
    if (together) name = name.substr(0, name.find('_'));
    std::ranges::replace_if(
        name, [](unsigned char c) { return c > 127 || (std::isalnum(c) == 0 && c != '-'); }, '_');
    if (!together || recordings.empty() || recordings.back().name != name) recordings.push_back({name, {}, {}});
    Recording& recording = recordings.back();
    if (is_vertical(file) && !recording.vertical.empty()) {
      reject(where, "both '{}' and '{}' look like the vertical component of '{}'; list them under `records`",
             recording.vertical.filename().string(), file.filename().string(), name);
    }
    (is_vertical(file) ? recording.vertical : recording.horizontal.emplace_back()) = file;
  }
  return recordings;
}

void correct_baseline(std::vector<double>& acceleration) {
  // a + b·s, with s from 0 to 1 over n steps, ends at the velocity n·(a + b/2) and the displacement n²·(a/2 + b/6).
  const auto n = static_cast<double>(acceleration.size() - 1);
  const auto [velocity, displacement] = final_state(acceleration);
  const double slope = 6 * velocity / n - 12 * displacement / (n * n);
  const double offset = velocity / n - slope / 2;
  for (std::size_t i = 0; i < acceleration.size(); ++i) acceleration[i] -= offset + slope * static_cast<double>(i) / n;
}

}  // namespace strutt
