#include "app/wall_time.hpp"

#include "base/text.hpp"

namespace strutt {
namespace {

std::optional<double> from_clock(std::string_view text) {
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  std::vector<std::string_view> fields = split(text.substr(has_days ? dash + 1 : 0), ':');
  // Slurm reads 12:30 as minutes and seconds, and most people as hours and minutes.
  if (fields.size() != 3) return std::nullopt;
  fields.insert(fields.begin(), has_days ? text.substr(0, dash) : "0");
  double seconds = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::optional<std::int64_t> value = parse_integer(fields[i]);
    if (!value || *value < 0 || (i > 1 && *value >= 60)) return std::nullopt;
    seconds = seconds * (i == 1 ? 24 : 60) + static_cast<double>(*value);
  }
  return seconds;
}

std::optional<double> from_number(std::string_view text) {
  for (const auto& [unit, seconds] : {std::pair{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"", 1}}) {
    if (!text.ends_with(unit)) continue;
    text.remove_suffix(std::string_view(unit).size());
    const std::optional<double> value = parse_number(trim(text));
    return value ? std::optional(*value * seconds) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

double parse_wall_time(std::string_view text) {
  const std::optional<double> seconds = text.find(':') == std::string_view::npos ? from_number(text) : from_clock(text);
  if (!seconds || *seconds <= 0)
    reject({}, "--wall-time needs a time above zero, as 90s, 45m, 12h, H:MM:SS or D-H:MM:SS, not '{}'", excerpt(text));
  return *seconds;
}

}  // namespace strutt
