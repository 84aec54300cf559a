#include "lagrangian/algebra/form.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"

namespace strutt::lagrangian {
namespace {

using Ref = Form::Ref;

constexpr double largest_printed = 1500;

std::string number_text(double value) { return fmt::format("{:.15g}", value); }

/// A positive number as a small fraction, unless it reads better as a decimal.
std::pair<double, int> fraction_of(double value) {
  for (const int below : {2, 3, 4, 6, 7, 8, 9, 12}) {
    const double above = std::round(value * below);
    if (value != std::round(value) && above < 50 && std::abs(value * below - above) < 1e-15 * above)
      return {above, below};
  }
  return {value, 1};
}

class Printer {
 public:
  explicit Printer(const Form& form) : nodes_(form.nodes()) {}

  [[nodiscard]] std::string whole(Ref ref) const {
    if (op(ref) != Op::sum || std::abs(ref.factor) != 1) return (ref.factor < 0 ? "-" : "") + term(ref);
    std::vector<Ref> terms = nodes_[ref.node].operands;
    for (Ref& one : terms) one.factor *= ref.factor;
    const auto positive = std::ranges::find_if(terms, [](Ref one) { return one.factor > 0; });
    if (positive != terms.end()) std::rotate(terms.begin(), positive, positive + 1);
    std::string text = terms[0].factor < 0 ? "-" : "";
    for (const Ref& one : terms) text += (&one == terms.data() ? "" : one.factor < 0 ? " - " : " + ") + term(one);
    return text;
  }

 private:
  [[nodiscard]] Op op(Ref ref) const { return ref.node < 0 ? Op::number : nodes_[ref.node].op; }

  /// Without its sign.
  [[nodiscard]] std::string term(Ref ref) const {
    const auto [numerator, denominator] = fraction_of(std::abs(ref.factor));
    std::vector<std::string> above;
    std::vector<std::string> below;
    if (numerator != 1) above.push_back(number_text(numerator));
    if (denominator != 1) below.push_back(std::to_string(denominator));
    std::vector<Ref> factors;
    if (ref.node >= 0) factors = op(ref) == Op::product ? nodes_[ref.node].operands : std::vector{Ref{1, ref.node}};
    for (const Ref factor : factors) {
      const std::vector<Ref>& operands = nodes_[factor.node].operands;
      if (op(factor) == Op::power && operands[1].node < 0 && operands[1].factor < 0) {
        below.push_back(power(operands[0], {-operands[1].factor}));
      } else {
        above.push_back(op(factor) == Op::power ? power(operands[0], operands[1]) : atom(factor));
      }
    }
    const std::string text = above.empty() ? "1" : join(above, "*");
    return below.empty() ? text : text + (below.size() == 1 ? "/" + below[0] : "/(" + join(below, "*") + ")");
  }

  [[nodiscard]] std::string power(Ref base, Ref exponent) const {
    if (exponent.node < 0 && exponent.factor == 1) return atom(base);
    if (exponent.node < 0 && exponent.factor == 0.5) return "sqrt(" + whole(base) + ")";
    return atom(base) + "^" + atom(exponent);
  }

  /// In brackets, unless it binds tighter than a power.
  [[nodiscard]] std::string atom(Ref ref) const {
    if (ref.node < 0 && ref.factor >= 0 && fraction_of(ref.factor).second == 1) return number_text(ref.factor);
    if (ref.factor != 1 || op(ref) == Op::sum || op(ref) == Op::product || op(ref) == Op::power)
      return "(" + whole(ref) + ")";
    const Form::Node& node = nodes_[ref.node];
    if (node.operands.empty()) return node.op == Op::pi ? "pi" : node.name;
    const std::string arguments =
        whole(node.operands[0]) + (node.operands.size() > 1 ? ", " + whole(node.operands[1]) : "");
    if (node.op == Op::log_cosh) return "log(cosh(" + arguments + "))";
    return fmt::format("{}({})", std::ranges::find(functions, node.op, &Function::op)->name, arguments);
  }

  const std::vector<Form::Node>& nodes_;
};

}  // namespace

bool Form::before(Ref a, Ref b) const {
  if (a.node == b.node) return a.factor < b.factor;
  if (a.node < 0 || b.node < 0) return a.node < 0;
  const Node& x = nodes_[a.node];
  const Node& y = nodes_[b.node];
  const auto key = [](const Node& node) { return std::tuple(node.slot.role, node.slot.index, node.op); };
  if (key(x) != key(y)) return key(x) < key(y);
  for (std::size_t i = 0; i < std::min(x.operands.size(), y.operands.size()); ++i) {
    const Ref left = x.operands[i];
    const Ref right = y.operands[i];
    if (left.node != right.node || left.factor < right.factor || right.factor < left.factor) return before(left, right);
  }
  return x.operands.size() < y.operands.size();
}

int Form::intern(Node node) {
  std::string key = static_cast<char>(node.op) + node.name;
  for (const Ref operand : node.operands) {
    key.append(reinterpret_cast<const char*>(&operand.factor), sizeof operand.factor);
    key.append(reinterpret_cast<const char*>(&operand.node), sizeof operand.node);
    const Slot slot = slot_of(operand);
    const bool earlier = slot.role == node.slot.role && slot.index > 0 && slot.index < node.slot.index;
    if (slot.role > node.slot.role || earlier || node.slot.index == 0) node.slot = slot;
  }
  const auto [place, added] = known_.emplace(std::move(key), static_cast<int>(nodes_.size()));
  if (added) nodes_.push_back(std::move(node));
  return place->second;
}

Form::Ref Form::combine(Op op, std::vector<Ref> operands) {
  double factor = 1;
  if (op == Op::product) {
    for (Ref& operand : operands) factor *= std::exchange(operand.factor, 1);
    std::erase_if(operands, [](Ref operand) { return operand.node < 0; });
    if (operands.size() == 1) return {factor, operands[0].node};
    std::ranges::sort(operands, [&](Ref a, Ref b) { return before(a, b); });
  }
  if (op == Op::sum) {
    // As an equation of motion is written: accelerations first, and numbers last.
    std::ranges::sort(operands, [&](Ref a, Ref b) {
      if (slot_of(a).role != slot_of(b).role) return slot_of(a).role > slot_of(b).role;
      return a.node < 0 || b.node < 0 ? a.node > b.node : before(a, b);
    });
    factor = operands[0].factor < 0 ? -1 : 1;
    for (Ref& operand : operands) operand.factor *= factor;
  }
  if (op == Op::power && operands[0].factor == -1 && operands[1].node < 0 && std::fmod(operands[1].factor, 1) == 0) {
    operands[0].factor = 1;
    factor = std::fmod(operands[1].factor, 2) == 0 ? 1 : -1;
  }
  return {factor, intern({.op = op, .operands = std::move(operands)})};
}

std::string text_of(const Expr& e, const Slots& slots) {
  if (e.size() > largest_printed) return "(too long to print)";
  const Form form({e}, slots);
  return Printer(form).whole(form.roots()[0]);
}

}  // namespace strutt::lagrangian
