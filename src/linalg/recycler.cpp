#include "linalg/recycler.hpp"

#include <cmath>

namespace strutt {

Vector Recycler::start_for(std::span<const double> force) {
  if (basis_.columns() == most_vectors) forget_old();
  latest_.push_back(inner_products(comm_, basis_, force));
  if (latest_.size() > 2 * most_vectors / 3) latest_.pop_front();
  Vector start(basis_.rows());
  add_product(start, 1, basis_, latest_.back());
  return start;
}

void Recycler::learn(Vector change, std::span<const double> image) {
  const Vector overlaps = inner_products(comm_, basis_, image);
  const double energy = dot(comm_, change, image);
  const double fresh = energy - local_dot(overlaps, overlaps);
  add_scaled(latest_.back(), 1, overlaps);
  if (!(fresh > 1e-4 * energy && energy > 0)) return;
  add_product(change, -1, basis_, overlaps);
  for (double& value : change) value /= std::sqrt(fresh);
  append_columns(basis_, as_block(change));
  latest_.back().push_back(std::sqrt(fresh));
}

/// Keeps the span of the latest solutions. Orthonormal coordinates keep the basis A-orthonormal.
void Recycler::forget_old() {
  Block turn(most_vectors, 0);
  for (Vector& solution : latest_) {
    solution.resize(most_vectors);
    Vector x = solution;
    for (int pass = 0; pass < 2; ++pass) add_product(x, -1, turn, inner_products(MPI_COMM_SELF, turn, x));
    const double length = std::sqrt(local_dot(x, x));
    if (!(length > 1e-14 * std::sqrt(local_dot(solution, solution)))) continue;
    for (double& value : x) value /= length;
    append_columns(turn, as_block(x));
  }
  basis_ = product(basis_, turn);
  for (Vector& solution : latest_) solution = inner_products(MPI_COMM_SELF, turn, solution);
}

}  // namespace strutt
