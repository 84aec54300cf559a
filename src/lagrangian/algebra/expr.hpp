#pragma once

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "lagrangian/algebra/op.hpp"

/// Symbolic algebra on GiNaC, whose slow headers stay behind this one. No call here can grow without bound.
namespace strutt::lagrangian {

/// Symbolic work has met a pole, or would pass a limit of size.
class AlgebraError : public AnalysisError {
 public:
  using AnalysisError::AnalysisError;
};

/// An expression, whose numbers are exact. It never changes, so copies share it.
class Expr {
 public:
  struct Held;

  Expr(int whole = 0);
  explicit Expr(std::shared_ptr<const Held> held) : held_(std::move(held)) {}
  /// A new symbol. Its name must be its own among those that it meets.
  static Expr symbol(const std::string& name);
  /// digits × 10^exponent.
  static Expr decimal(const std::string& digits, int exponent);
  static Expr pi();

  /// As it stands; proves_zero() tries harder.
  [[nodiscard]] bool is_zero() const;
  /// How many symbols, functions and powers it has, written out.
  [[nodiscard]] double size() const;
  [[nodiscard]] std::set<std::string> symbols() const;
  [[nodiscard]] const Held& held() const { return *held_; }

 private:
  std::shared_ptr<const Held> held_;
};

using Exprs = std::vector<Expr>;
using Substitutions = std::vector<std::pair<Expr, Expr>>;

Expr sum(const Exprs& terms);
Expr product(const Exprs& factors);
/// A function or a power.
Expr call(Op op, const Expr& a, const Expr& b = 0);

inline Expr operator+(const Expr& a, const Expr& b) { return sum({a, b}); }
inline Expr operator*(const Expr& a, const Expr& b) { return product({a, b}); }
inline Expr operator-(const Expr& a) { return product({-1, a}); }
inline Expr operator-(const Expr& a, const Expr& b) { return a + -b; }
inline Expr operator/(const Expr& a, const Expr& b) { return a * call(Op::power, b, -1); }

Expr derivative(const Expr& e, const Expr& symbol);
/// Replaces symbols, all at once.
Expr substitute(const Expr& e, const Substitutions& substitutions);

/// Terms that add up to `e`, with constant factors multiplied into sums. `constants` names the constant symbols.
Exprs terms_of(const Expr& e, const std::set<std::string>& constants);
/// The expressions at whose zeros `e` jumps, and with `kinks`, those at which its slope does.
Exprs switches_of(const Expr& e, bool kinks);

/// Whether `e` is zero wherever it is defined, by algebra and the identities of roots, exponentials and circular
/// functions. False means that no proof was found.
bool proves_zero(const Expr& e);
/// The shortest equal form that a bounded effort finds.
Expr simplified(const Expr& e);

}  // namespace strutt::lagrangian
