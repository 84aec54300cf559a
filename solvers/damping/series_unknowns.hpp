#pragma once

#include <cmath>

#include "solvers/damping/damping.hpp"

namespace strutt {

/// The higher Caughey terms would make a matrix dense. With the further unknowns w_k = (M⁻¹K/λ)^k·x it stays sparse:
///   A·x + weight·K·Σ a_(k+1)·λ^k·w_k = r,   λ·M·w_k − K·w_(k−1) = 0.
/// That holds for a singular M too, and no power of K is ever formed. λ, an anchor's ω², only scales the unknowns.
class SeriesUnknowns {
 public:
  /// None but x.
  SeriesUnknowns() = default;
  explicit SeriesUnknowns(const Damping& damping) : lambda_(std::pow(damping.series_anchors.back().omega, 2)) {
    for (std::size_t k = 1; k + 1 < damping.series.size(); ++k)
      coefficients_.push_back(damping.series[k + 1] * std::pow(lambda_, k));
  }

  /// The unknowns of each equation; x is block 0.
  [[nodiscard]] std::size_t blocks() const { return coefficients_.size() + 1; }
  /// Of w_k in series_field().
  [[nodiscard]] double coefficient(std::size_t k) const { return coefficients_[k - 1]; }

  /// Calls place(matrix, factor, row block, column block) for all but A. The further equations are sized like A, which
  /// is a mass in a time step and otherwise a stiffness.
  template <typename Number, typename Place>
  void place_terms(const DynamicSystem& system, Number weight, bool like_mass, const Place& place) const {
    for (std::size_t k = 1; k < blocks(); ++k) {
      place(system.linear_stiffness, weight * coefficient(k), 0, k);
      place(system.mass, like_mass ? 1 : lambda_, k, k);
      place(system.linear_stiffness, like_mass ? -1 / lambda_ : -1, k, k - 1);
    }
  }

 private:
  double lambda_ = 0;
  Vector coefficients_;
};

}  // namespace strutt
