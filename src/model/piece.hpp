#pragma once

#include "model/job.hpp"

namespace strutt {

/// Drops all of the model that this rank need not hold, by Share::home, and renumbers what refers to the rest. The
/// mesh loses its groups.
void keep_piece(Job& job);

}  // namespace strutt
