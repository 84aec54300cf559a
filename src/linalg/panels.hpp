#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

/// Triangular solves with a supernodal Cholesky factor. They are bound by memory bandwidth, so each reads the factor
/// once, for one right-hand side or for a bundle of them.
namespace strutt {

/// Neighbouring columns of L that share their rows: a dense column-major trapezoid with the triangle on top.
template <typename Value>
struct PanelOf {
  const Value* values;
  const std::int32_t* rows;  ///< the row of L for each row of the panel; the first `width` are its own columns
  std::int32_t height;
  std::int32_t width;
};

using Panel = PanelOf<double>;
using RoughPanel = PanelOf<float>;

/// A copy of some panels in single precision, which is read in half the time. It shares their `rows`.
class RoughFactor {
 public:
  explicit RoughFactor(std::span<const Panel> panels);
  RoughFactor(const RoughFactor&) = delete;
  RoughFactor& operator=(const RoughFactor&) = delete;

  [[nodiscard]] std::span<const RoughPanel> panels() const { return panels_; }

 private:
  std::vector<float> values_;
  std::vector<RoughPanel> panels_;
};

/// One row of several right-hand sides that are solved for at once.
struct alignas(64) Bundle {
  static constexpr std::size_t lanes = 8;
  std::array<double, lanes> lane;
};

/// x ← L⁻¹x over the panels' columns; rows beyond those columns get their updates. A row of x holds `lanes` values:
/// 1, 2 or, but for rough panels, a bundle's. `work` holds as many for each row of the tallest panel.
void solve_forward(std::span<const Panel> panels, std::size_t lanes, double* x, double* work);
void solve_forward(std::span<const RoughPanel> panels, std::size_t lanes, double* x, double* work);

/// x ← L⁻ᵀx over the panels' columns, with the rows beyond them taken as known.
void solve_backward(std::span<const Panel> panels, std::size_t lanes, double* x, double* work);
void solve_backward(std::span<const RoughPanel> panels, std::size_t lanes, double* x, double* work);

}  // namespace strutt
