// Whatever walks through a GiNaC expression part by part.
#include <algorithm>
#include <cmath>
#include <functional>

#include "lagrangian/algebra/form.hpp"
#include "lagrangian/algebra/ginac.hpp"

namespace strutt::lagrangian {
namespace {

constexpr double largest_derivative = 1e6;

/// Gives each distinct part a value, from the leaves up: rule(part, the values of its operands).
template <typename Value, typename Rule>
Value fold(const ex& e, Memory<Value>& memory, const Rule& rule) {
  if (const auto known = memory.find(e); known != memory.end()) return known->second;
  std::vector<Value> operands;
  operands.reserve(e.nops());
  for (std::size_t i = 0; i < e.nops(); ++i) operands.push_back(fold(e.op(i), memory, rule));
  return memory[e] = rule(e, operands);
}

void for_each_part(const ex& e, const std::function<void(const ex&)>& visit) {
  Memory<char> memory;
  fold(e, memory, [&](const ex& part, const std::vector<char>& /*operands*/) {
    visit(part);
    return char{};
  });
}

/// The size of an expression, and a bound on that of its derivative by `symbol`. Numerical factors do not count, as
/// GiNaC moves signs about differently in each run.
std::pair<double, double> sizes_of(const ex& e, const ex& symbol) {
  using Sizes = std::pair<double, double>;
  Memory<Sizes> memory;
  return fold(e, memory, [&](const ex& part, const std::vector<Sizes>& operands) {
    if (operands.empty()) return Sizes(1, part.is_equal(symbol) ? 1 : 0);
    const bool is_sum = is_a<GiNaC::add>(part);
    Sizes sizes(is_sum ? 0 : !is_a<GiNaC::mul>(part) ? 1 : is_a<numeric>(part.op(part.nops() - 1)) ? -1 : 0, 0);
    for (const Sizes& operand : operands) sizes.first += operand.first;
    for (const Sizes& operand : operands) {
      if (operand.second > 0) sizes.second += operand.second + (is_sum ? 0 : sizes.first);
    }
    return sizes;
  });
}

}  // namespace

double Expr::size() const { return sizes_of(held_->value, 0).first; }

std::set<std::string> Expr::symbols() const {
  std::set<std::string> names;
  for_each_part(held_->value, [&](const ex& part) {
    if (is_a<GiNaC::symbol>(part)) names.insert(ex_to<GiNaC::symbol>(part).get_name());
  });
  return names;
}

Expr derivative(const Expr& e, const Expr& symbol) {
  const auto [size, bound] = sizes_of(e.held().value, symbol.held().value);
  if (bound == 0) return 0;
  if (std::max(size, bound) > largest_derivative)
    throw AlgebraError("a derivative would have over a million terms and factors, which is the limit");
  try {
    return wrap(e.held().value.diff(ex_to<GiNaC::symbol>(symbol.held().value)));
  } catch (const std::domain_error&) {
    throw AlgebraError("a derivative divides by zero");
  }
}

Expr substitute(const Expr& e, const Substitutions& substitutions) {
  Memory<Expr> memory;
  for (const auto& [symbol, value] : substitutions) memory[symbol.held().value] = value;
  return fold(e.held().value, memory, [](const ex& part, const Exprs& operands) {
    if (operands.empty()) return wrap(part);
    const Op op = op_of(part);
    return op == Op::sum       ? sum(operands)
           : op == Op::product ? product(operands)
                               : call(op, operands[0], operands.back());
  });
}

Exprs terms_of(const Expr& e, const std::set<std::string>& constants) {
  const ex& whole = e.held().value;
  Exprs fixed;
  Exprs varying;
  for (std::size_t i = 0; (is_a<GiNaC::add>(whole) || is_a<GiNaC::mul>(whole)) && i < whole.nops(); ++i) {
    const Expr part = wrap(whole.op(i));
    (is_a<GiNaC::mul>(whole) && std::ranges::includes(constants, part.symbols()) ? fixed : varying).push_back(part);
  }
  if (!is_a<GiNaC::add>(whole) && varying.size() != 1) return {e};
  Exprs terms;
  for (const Expr& part : varying) {
    for (const Expr& term : terms_of(part, constants)) terms.push_back(product(fixed) * term);
  }
  return terms;
}

Exprs switches_of(const Expr& e, bool kinks) {
  Exprs switches;
  for_each_part(e.held().value, [&](const ex& part) {
    const Op op = op_of(part);
    if (op == Op::sign || op == Op::step || (kinks && op == Op::abs)) switches.push_back(wrap(part.op(0)));
    if (kinks && (op == Op::min || op == Op::max)) switches.push_back(wrap(part.op(0) - part.op(1)));
  });
  return switches;
}

Form::Form(const Exprs& expressions, const Slots& slots) {
  Memory<Ref> memory;
  for (const Expr& e : expressions) {
    roots_.push_back(fold(e.held().value, memory, [&](const ex& part, const std::vector<Ref>& operands) {
      const Op op = op_of(part);
      if (op == Op::number) return Ref{ex_to<numeric>(part).is_real() ? ex_to<numeric>(part).to_double() : NAN};
      if (op != Op::symbol) return combine(op, operands);
      const std::string name = ex_to<GiNaC::symbol>(part).get_name();
      const Slot& slot = slots.at(name);
      return Ref{1, intern({.op = op, .name = name, .slot = slot})};
    }));
  }
}

}  // namespace strutt::lagrangian
