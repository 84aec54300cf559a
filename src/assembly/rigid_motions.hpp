#pragma once

#include "assembly/numbering.hpp"

namespace strutt {

/// This rank's rows of the three translations of the whole model, and of the three rotations about its centre.
/// Collective.
Block rigid_motions(const Numbering& numbering);

}  // namespace strutt
