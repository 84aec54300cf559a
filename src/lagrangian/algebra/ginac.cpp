#include "lagrangian/algebra/ginac.hpp"

#include <algorithm>
#include <map>

namespace strutt::lagrangian {
namespace {

constexpr int largest_exact_exponent = 64;
constexpr double most_power_bits = 8192;
constexpr double most_bits = 1 << 19;

template <Op op>
ex unary_slope(const ex& a, unsigned /*by*/) {
  return op == Op::abs ? make(Op::sign, a) : op == Op::log_cosh ? make(Op::tanh, a) : ex(0);
}

template <Op op>
ex binary_slope(const ex& a, const ex& b, unsigned by) {
  if (op == Op::power) return by == 0 ? b * make(Op::power, a, b - 1) : make(Op::log, a) * make(Op::power, a, b);
  const ex first_is_larger = make(Op::step, a - b);
  return (op == Op::max) == (by == 0) ? first_is_larger : 1 - first_is_larger;
}

/// GiNaC's abs and step are those of complex numbers, and it has no min or max.
const std::map<Op, unsigned>& serials() {
  const auto own = [](const char* name, unsigned arguments, auto slope) {
    return GiNaC::function::register_new(GiNaC::function_options(name, arguments).derivative_func(slope));
  };
  static const std::map<Op, unsigned> all{{Op::sin, GiNaC::sin_SERIAL::serial},
                                          {Op::cos, GiNaC::cos_SERIAL::serial},
                                          {Op::tan, GiNaC::tan_SERIAL::serial},
                                          {Op::asin, GiNaC::asin_SERIAL::serial},
                                          {Op::acos, GiNaC::acos_SERIAL::serial},
                                          {Op::atan, GiNaC::atan_SERIAL::serial},
                                          {Op::atan2, GiNaC::atan2_SERIAL::serial},
                                          {Op::sinh, GiNaC::sinh_SERIAL::serial},
                                          {Op::cosh, GiNaC::cosh_SERIAL::serial},
                                          {Op::tanh, GiNaC::tanh_SERIAL::serial},
                                          {Op::asinh, GiNaC::asinh_SERIAL::serial},
                                          {Op::acosh, GiNaC::acosh_SERIAL::serial},
                                          {Op::atanh, GiNaC::atanh_SERIAL::serial},
                                          {Op::exp, GiNaC::exp_SERIAL::serial},
                                          {Op::log, GiNaC::log_SERIAL::serial},
                                          {Op::log_cosh, own("strutt_log_cosh", 1, unary_slope<Op::log_cosh>)},
                                          {Op::abs, own("strutt_abs", 1, unary_slope<Op::abs>)},
                                          {Op::sign, own("strutt_sign", 1, unary_slope<Op::sign>)},
                                          {Op::step, own("strutt_step", 1, unary_slope<Op::step>)},
                                          {Op::min, own("strutt_min", 2, binary_slope<Op::min>)},
                                          {Op::max, own("strutt_max", 2, binary_slope<Op::max>)},
                                          {Op::power, own("strutt_power", 2, binary_slope<Op::power>)}};
  return all;
}

/// The length of the longest number that a product or a power of `e` would multiply out.
double bits_of(const ex& e, int depth = 3) {
  if (is_a<numeric>(e)) {
    const auto& number = ex_to<numeric>(e);
    if (!number.is_real()) return bits_of(number.real()) + bits_of(number.imag());
    return number.numer().int_length() + number.denom().int_length();
  }
  double most = 0;
  for (std::size_t i = 0; depth > 0 && !is_a<GiNaC::function>(e) && i < e.nops(); ++i)
    most = std::max(most, bits_of(e.op(i), depth - 1));
  return most;
}

GiNaC::exvector unwrapped(const Exprs& all, int depth) {
  GiNaC::exvector values;
  double bits = 0;
  for (const Expr& e : all) bits += bits_of(values.emplace_back(e.held().value), depth);
  if (bits > most_bits) throw AlgebraError("its numbers have too many digits to be worked out exactly");
  return values;
}

}  // namespace

Op op_of(const ex& e) {
  if (is_a<numeric>(e)) return Op::number;
  if (is_a<GiNaC::symbol>(e)) return Op::symbol;
  if (is_a<GiNaC::add>(e)) return Op::sum;
  if (is_a<GiNaC::mul>(e)) return Op::product;
  if (is_a<GiNaC::power>(e)) return Op::power;
  if (e.is_equal(GiNaC::Pi)) return Op::pi;
  for (const auto& [op, serial] : serials()) {
    if (is_a<GiNaC::function>(e) && ex_to<GiNaC::function>(e).get_serial() == serial) return op;
  }
  throw std::logic_error("GiNaC has made an expression of an unknown kind");
}

ex make(Op op, const ex& a, const ex& b) {
  try {
    if (op == Op::log && op_of(a) == Op::cosh) return make(Op::log_cosh, a.op(0));
    // Not GiNaC::pow(), which leaks at a pole.
    if (op == Op::power && b.info(GiNaC::info_flags::rational)) {
      const double exponent = std::abs(ex_to<numeric>(b).to_double());
      const bool small = exponent <= largest_exact_exponent && bits_of(b) < 40;
      if (b.is_zero()) return 1;
      if (small && (exponent <= 1 || exponent * bits_of(a) <= most_power_bits)) return GiNaC::power(a, b);
    }
    const bool binary = op == Op::power || op == Op::atan2 || op == Op::min || op == Op::max;
    return binary ? GiNaC::function(serials().at(op), a, b) : GiNaC::function(serials().at(op), a);
  } catch (const std::domain_error&) {
    throw AlgebraError("it divides by zero, or takes a function where that has no value");
  } catch (const std::overflow_error&) {
    throw AlgebraError("it divides by zero");
  }
}

Expr::Expr(int whole) : Expr(wrap(whole)) {}
Expr Expr::symbol(const std::string& name) { return wrap(GiNaC::symbol(name)); }
Expr Expr::pi() { return wrap(GiNaC::Pi); }
bool Expr::is_zero() const { return held_->value.is_zero(); }

Expr Expr::decimal(const std::string& digits, int exponent) {
  return wrap(numeric(digits.c_str()) * numeric(10).power(exponent));
}

Expr sum(const Exprs& terms) { return wrap(GiNaC::add(unwrapped(terms, 1))); }
Expr product(const Exprs& factors) { return wrap(GiNaC::mul(unwrapped(factors, 2))); }
Expr call(Op op, const Expr& a, const Expr& b) { return wrap(make(op, a.held().value, b.held().value)); }

}  // namespace strutt::lagrangian
