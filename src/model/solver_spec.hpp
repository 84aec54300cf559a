#pragma once

#include <optional>

namespace strutt {

/// What the deck asks of the linear solver.
struct SolverSpec {
  enum class Type { automatic, direct, mumps, iterative };

  Type type = Type::automatic;
  double tolerance = 0;
  int iterations = 0;
  std::optional<double> memory;  ///< bytes that each rank may use
};

}  // namespace strutt
