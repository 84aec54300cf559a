#include "lagrangian/algebra/tape.hpp"

#include <cfloat>
#include <cmath>
#include <numbers>

namespace strutt::lagrangian {

Tape::Tape(const Exprs& expressions, const Slots& slots) {
  const Form form(expressions, slots);
  std::vector<std::size_t> places;
  const auto place_of = [&](Form::Ref ref) {
    if (ref.node >= 0 && ref.factor == 1) return places[ref.node];
    const std::size_t factor = emit(Op::number, 0, 0, ref.factor);
    return ref.node < 0 ? factor : emit(Op::product, factor, places[ref.node]);
  };
  const auto compile = [&](const Form::Node& node) {
    if (node.op == Op::pi) return emit(Op::number, 0, 0, std::numbers::pi);
    if (node.op == Op::symbol) return emit(Op::symbol, node.slot.index, 0);
    std::size_t place = place_of(node.operands[0]);
    if (node.operands.size() == 1) return emit(node.op, place, place);
    const Form::Ref second = node.operands[1];
    if (node.op == Op::power && second.node < 0 && second.factor >= 1 && second.factor <= 16 &&
        second.factor == std::round(second.factor))
      return emit_power(place, std::lround(second.factor));
    for (std::size_t i = 1; i < node.operands.size(); ++i) place = emit(node.op, place, place_of(node.operands[i]));
    return place;
  };
  for (const Form::Node& node : form.nodes()) places.push_back(compile(node));
  for (const Form::Ref root : form.roots()) outputs_.push_back(place_of(root));
  results_.resize(outputs_.size());
}

std::size_t Tape::emit(Op op, std::size_t a, std::size_t b, double value) {
  instructions_.push_back({op, a, b});
  registers_.push_back(value);
  return registers_.size() - 1;
}

std::size_t Tape::emit_power(std::size_t base, long exponent) {
  if (exponent == 1) return base;
  const std::size_t root = emit_power(base, exponent / 2);
  const std::size_t square = emit(Op::product, root, root);
  return exponent % 2 == 0 ? square : emit(Op::product, square, base);
}

const std::vector<double>& Tape::operator()(std::span<const double> values) {
  partials_.clear();
  double* const r = registers_.data();
  double* result = r;
  for (const Instruction *at = instructions_.data(), *end = at + instructions_.size(); at != end; ++at, ++result) {
    switch (at->op) {
      case Op::number: break;
      case Op::symbol: *result = values[at->a]; break;
      case Op::sum: *result = r[at->a] + r[at->b]; break;
      case Op::product: *result = r[at->a] * r[at->b]; break;
      default: *result = value_of(at->op, r[at->a], r[at->b]);
    }
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) results_[i] = r[outputs_[i]];
  return results_;
}

void Tape::differentiate() {
  for (std::size_t i = partials_.size(); i < instructions_.size(); ++i) {
    const auto [op, a, b] = instructions_[i];
    partials_.push_back(op <= Op::symbol ? std::array<double, 2>{}
                                         : slopes_of(op, registers_[a], registers_[b], registers_[i]));
  }
}

std::vector<double> Tape::outputs_of(const std::vector<double>& registers) const {
  std::vector<double> values;
  values.reserve(outputs_.size());
  for (const std::size_t place : outputs_) values.push_back(registers[place]);
  return values;
}

std::vector<double> Tape::slopes(std::size_t slot) {
  differentiate();
  std::vector<double> slopes(registers_.size());
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const auto [op, a, b] = instructions_[i];
    if (op == Op::symbol && a == slot) slopes[i] = 1;
    if (op <= Op::symbol) continue;
    // What does not change adds nothing, even where the function is infinitely steep.
    slopes[i] = (slopes[a] == 0 ? 0 : partials_[i][0] * slopes[a]) + (slopes[b] == 0 ? 0 : partials_[i][1] * slopes[b]);
  }
  return outputs_of(slopes);
}

std::vector<double> Tape::magnitudes() {
  differentiate();
  std::vector<double> sizes(registers_.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto [op, a, b] = instructions_[i];
    sizes[i] = std::abs(registers_[i]) + DBL_MIN / DBL_EPSILON;
    if (op <= Op::symbol) continue;
    for (const double inherited : {partials_[i][0] * sizes[a], partials_[i][1] * sizes[b]})
      sizes[i] += std::isnan(inherited) ? 0 : std::abs(inherited);
    if (op == Op::product) sizes[i] += DBL_EPSILON * sizes[a] * sizes[b];
  }
  return outputs_of(sizes);
}

}  // namespace strutt::lagrangian
