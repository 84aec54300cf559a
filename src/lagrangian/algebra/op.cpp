#include "lagrangian/algebra/op.hpp"

#include <cmath>
#include <numbers>

namespace strutt::lagrangian {

double value_of(Op op, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  switch (op) {
    case Op::sum: return a + b;
    case Op::product: return a * b;
    case Op::power: return b == -1 ? 1 / a : b == 0.5 ? std::sqrt(a) : std::pow(a, b);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::atan2: return std::atan2(a, b);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    case Op::atanh: return std::atanh(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::log_cosh:
      return std::abs(a) < 20 ? std::log1p(2 * std::pow(std::sinh(a / 2), 2)) : std::abs(a) - std::numbers::ln2;
    case Op::abs: return std::abs(a);
    case Op::sign: return a > 0 ? 1 : a < 0 ? -1 : 0;
    case Op::step: return a >= 0 ? 1 : 0;
    case Op::min: return std::fmin(a, b);
    case Op::max: return std::fmax(a, b);
    default: return NAN;
  }
}

std::array<double, 2> slopes_of(Op op, double a, double b, double value) {
  switch (op) {
    case Op::sum: return {1, 1};
    case Op::product: return {b, a};
    case Op::power: return {b == 0 ? 0 : b * std::pow(a, b - 1), value == 0 ? 0 : value * std::log(std::abs(a))};
    case Op::sin: return {std::cos(a), 0};
    case Op::cos: return {-std::sin(a), 0};
    case Op::tan: return {1 + value * value, 0};
    case Op::asin: return {1 / std::sqrt(1 - a * a), 0};
    case Op::acos: return {-1 / std::sqrt(1 - a * a), 0};
    case Op::atan: return {1 / (1 + a * a), 0};
    case Op::atan2: return {b / (a * a + b * b), -a / (a * a + b * b)};
    case Op::sinh: return {std::cosh(a), 0};
    case Op::cosh: return {std::sinh(a), 0};
    case Op::tanh: return {1 - value * value, 0};
    case Op::asinh: return {1 / std::sqrt(a * a + 1), 0};
    case Op::acosh: return {1 / std::sqrt(a * a - 1), 0};
    case Op::atanh: return {1 / (1 - a * a), 0};
    case Op::exp: return {value, 0};
    case Op::log: return {1 / a, 0};
    case Op::log_cosh: return {std::tanh(a), 0};
    case Op::abs: return {value_of(Op::sign, a), 0};
    case Op::min: return {a < b ? 1.0 : 0.0, a < b ? 0.0 : 1.0};
    case Op::max: return {a < b ? 0.0 : 1.0, a < b ? 1.0 : 0.0};
    default: return {0, 0};
  }
}

}  // namespace strutt::lagrangian
