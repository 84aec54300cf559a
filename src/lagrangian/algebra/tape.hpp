#pragma once

#include <span>
#include <vector>

#include "lagrangian/algebra/form.hpp"

namespace strutt::lagrangian {

/// Expressions compiled to a list of operations on doubles, with what they share computed once.
class Tape {
 public:
  Tape(const Exprs& expressions, const Slots& slots);

  /// The expressions' values, which last until the next call. Outside its domain, one is not finite.
  const std::vector<double>& operator()(std::span<const double> values);

  // At the point of the last evaluation:
  /// the exact derivatives by the symbol in one slot;
  [[nodiscard]] std::vector<double> slopes(std::size_t slot);
  /// and the sizes that the round-off is in proportion to, which are those of the terms before they cancel.
  [[nodiscard]] std::vector<double> magnitudes();

 private:
  /// Its result goes to the register of its own number. A symbol has its slot in `a`.
  struct Instruction {
    Op op;
    std::size_t a;
    std::size_t b;
  };

  std::size_t emit(Op op, std::size_t a, std::size_t b, double value = 0);
  std::size_t emit_power(std::size_t base, long exponent);
  void differentiate();
  [[nodiscard]] std::vector<double> outputs_of(const std::vector<double>& registers) const;

  std::vector<Instruction> instructions_;
  std::vector<double> registers_;
  std::vector<std::array<double, 2>> partials_;  ///< empty until needed at this point
  std::vector<std::size_t> outputs_;
  std::vector<double> results_;
};

}  // namespace strutt::lagrangian
