#pragma once

#include <filesystem>
#include <string>

/// The parts that a job array leaves for `strutt merge`.
namespace strutt {

/// Throws InputError unless a stored part has this program's format and the Inputs::hash that is wanted.
void require_same_origin(const std::filesystem::path& file, int format, const std::string& inputs,
                         const std::string& wanted);

}  // namespace strutt
