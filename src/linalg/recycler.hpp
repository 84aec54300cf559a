#pragma once

#include <deque>

#include "linalg/dense.hpp"

namespace strutt {

/// Start vectors for a run of solves with one definite matrix A: the best fit, in the energy norm, within the span of
/// the latest solutions (P. F. Fischer's projection). Collective throughout.
class Recycler {
 public:
  static constexpr std::size_t most_vectors = 36;

  Recycler(MPI_Comm comm, std::size_t size) : comm_(comm), basis_(size, 0) {}

  Vector start_for(std::span<const double> force);
  /// Takes what the solve has added to the last start vector, and A times that.
  void learn(Vector change, std::span<const double> image);

 private:
  void forget_old();

  MPI_Comm comm_;
  Block basis_;                ///< A-orthonormal
  std::deque<Vector> latest_;  ///< solutions, as coordinates in as much of the basis as there was then
};

}  // namespace strutt
