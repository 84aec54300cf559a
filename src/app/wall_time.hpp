#pragma once

#include <string_view>

namespace strutt {

/// Seconds, from "90", "90s", "45m", "1.5h", or Slurm's "H:MM:SS" and "D-H:MM:SS". Throws InputError.
double parse_wall_time(std::string_view text);

}  // namespace strutt
