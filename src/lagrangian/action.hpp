#pragma once

#include <functional>

#include "lagrangian/dynamics.hpp"

namespace strutt::lagrangian {

/// The coordinates as continuous piecewise polynomials in time. Each piece has its ends' values and the integrals of
/// the Legendre polynomials, whose last coefficients tell how well it is resolved.
class Path {
 public:
  static constexpr int degree = 6;

  /// Follows any other path. `knots` ascend.
  Path(Vector the_knots, const std::function<State(double)>& other);

  [[nodiscard]] std::size_t pieces() const { return knots.size() - 1; }
  [[nodiscard]] State at(double time) const;
  /// The size of a piece's last terms in one coordinate.
  [[nodiscard]] double roughness(std::size_t piece, std::size_t coordinate) const;

  Vector knots;
  std::size_t size = 0;  ///< coordinates
  /// Piece by piece: the first end, then the inner terms, each for all coordinates. Last, the path's end.
  Vector unknowns;
};

/// ∫L·dt over such paths, and its derivatives by their unknowns. A jump of L at a knot needs no more care.
class Action {
 public:
  explicit Action(const Model& model);

  double value(const Path& path);
  /// Zero at the fixed ends.
  Vector gradient(const Path& path);
  /// The second derivatives within one piece, with the diagonal of ∂²L/∂q̇² raised by a share of its size.
  Block hessian(const Path& path, std::size_t piece, double stiffening);

 private:
  /// L, ∂L/∂q and ∂L/∂q̇.
  const Vector& evaluate(const State& state);

  const Model& model_;
  Tape tape_;
  Vector values_;
};

}  // namespace strutt::lagrangian
