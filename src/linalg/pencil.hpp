#pragma once

#include "linalg/dense.hpp"

namespace strutt {

/// The λ of A·x = λ·B·x, ascending, from the upper triangles. B must be definite. `a` becomes the x, with xᵀBx = 1.
Vector pencil_eigen(Block& a, Block b);

}  // namespace strutt
