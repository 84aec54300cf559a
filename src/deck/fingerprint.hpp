#pragma once

#include <string>

#include "model/job.hpp"

/// Short texts that are equal where inputs are. Files count by their content, so a project may move between folders.
namespace strutt {

/// Of the nodes, cells and groups.
std::uint64_t mesh_digest(const Mesh& mesh);

/// Of all that can enter the assembled matrices: the deck and its files, less the analyses, probes and damping
/// coefficients.
std::string model_fingerprint(const Job& job);

}  // namespace strutt
