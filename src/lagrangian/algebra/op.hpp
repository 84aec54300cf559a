#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace strutt::lagrangian {

/// All that an expression can do.
enum class Op : std::uint8_t {
  number,
  symbol,
  pi,
  sum,
  product,
  power,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  atan2,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  exp,
  log,
  log_cosh,  ///< the potential of smoothed friction, whose cosh alone would overflow
  abs,
  sign,
  step,  ///< 1 from zero on, 0 before
  min,
  max
};

struct Function {
  std::string_view name;
  Op op;
  int arguments = 1;
};

/// The functions that a user may call, beside sqrt.
inline constexpr std::array<Function, 22> functions{
    {{"sin", Op::sin},     {"cos", Op::cos},        {"tan", Op::tan},     {"asin", Op::asin}, {"acos", Op::acos},
     {"atan", Op::atan},   {"atan2", Op::atan2, 2}, {"sinh", Op::sinh},   {"cosh", Op::cosh}, {"tanh", Op::tanh},
     {"asinh", Op::asinh}, {"acosh", Op::acosh},    {"atanh", Op::atanh}, {"exp", Op::exp},   {"log", Op::log},
     {"ln", Op::log},      {"abs", Op::abs},        {"sign", Op::sign},   {"step", Op::step}, {"min", Op::min, 2},
     {"max", Op::max, 2},  {"pow", Op::power, 2}}};

/// The value of a sum, product, power or function; NaN outside its domain.
double value_of(Op op, double a, double b = 0);

/// Its derivatives by `a` and by `b`, given that value. A jump has none.
std::array<double, 2> slopes_of(Op op, double a, double b, double value);

}  // namespace strutt::lagrangian
