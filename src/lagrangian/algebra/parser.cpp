#include "lagrangian/algebra/parser.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"

namespace strutt::lagrangian {
namespace {

Parsed whole(int value) { return {value, constant, static_cast<double>(value), 0}; }

std::string roles_text(unsigned roles) {
  std::vector<std::string> names{"parameters"};
  for (const auto& [role, name] :
       {std::pair{of_time, "time"}, {of_position, "coordinates"}, {of_velocity, "velocities"}}) {
    if ((roles & role) != 0) names.emplace_back(name);
  }
  return join(names, ", ");
}

}  // namespace

void Parser::error(std::size_t at, const std::string& cause) const {
  constexpr std::size_t reach = 50;
  const std::size_t first = at > reach ? at - reach : 0;
  std::string shown(text_.substr(first, 2 * reach));
  for (char& c : shown) c = static_cast<unsigned char>(c) > 126 ? '?' : c < ' ' ? ' ' : c;
  const std::string before = first > 0 ? "..." : "";
  reject(source_.where, "in {}, at character {}: {}\n    {}{}{}\n    {}^", source_.label, at + 1, cause, before, shown,
         first + shown.size() < text_.size() ? "..." : "", std::string(before.size() + at - first, ' '));
}

char Parser::next() {
  at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  return at_ < text_.size() ? text_[at_] : '\0';
}

bool Parser::take(std::string_view token) {
  next();
  if (!text_.substr(at_).starts_with(token)) return false;
  at_ += token.size();
  return true;
}

void Parser::unexpected(const char* expected) {
  const char c = next();
  if (at_ == text_.size())
    error(at_, fmt::format("syntax error; the expression ends where {} should follow", expected));
  if (c < ' ' || c > '~') error(at_, "this character has no meaning here; write Greek letters out, and powers with ^");
  const char* const hint = c == '\'' ? "; the velocity of q is q_dot" : c == ',' ? "; write decimals with a point" : "";
  error(at_, fmt::format("syntax error; expected {}, not '{}'{}", expected, c, hint));
}

void Parser::close(std::size_t opening) {
  if (take(")")) return;
  if (at_ < text_.size()) unexpected("an operator, such as *, or ')'");
  error(opening,
        "syntax error; this bracket is never closed. Inside [ ] or { }, an expression with a comma needs quotes");
}

Parsed Parser::parse() {
  if (text_.size() > longest_expression)
    reject(source_.where, "{} has {} characters; the limit is {}", source_.label, text_.size(), longest_expression);
  Parsed result = terms();
  if (next() == ')') error(at_, "syntax error; this bracket closes nothing");
  if (at_ < text_.size()) unexpected("an operator, such as *");
  return result;
}

Parsed Parser::combine(Op op, const std::vector<Parsed>& operands, std::size_t start) {
  const bool chain = op == Op::sum || op == Op::product;
  if (chain && operands.size() == 1) return operands[0];
  Parsed result{0, constant, operands[0].value, 0};
  if (operands.size() == 1) result.value = value_of(op, result.value);
  Exprs parts;
  for (const Parsed& operand : operands) {
    if (!parts.empty()) result.value = value_of(op, result.value, operand.value);
    parts.push_back(operand.expr);
    result.uses |= operand.uses;
    result.size += operand.size;
    result.depth = std::max(result.depth, operand.depth + 1);
  }
  if (result.size > largest_expression)
    error(start, fmt::format("written out, this has more names and numbers than the limit of {}", largest_expression));
  if (result.depth > 4 * deepest_expression) error(start, "written out, this is nested deeper than the limit");
  if (result.uses == constant && !std::isfinite(result.value)) {
    error(start, std::isnan(result.value) ? "this has no real value"
                 : operands[0].value == 0 ? "this is infinite: it divides by zero, or takes its logarithm"
                                          : "this is too large for a number");
  }
  try {
    result.expr = op == Op::sum ? sum(parts) : op == Op::product ? product(parts) : call(op, parts[0], parts.back());
  } catch (const AlgebraError& fault) {
    error(start, fault.what());
  }
  return result;
}

Parsed Parser::terms() {
  next();
  const std::size_t start = at_;
  std::vector<Parsed> all{factors()};
  for (char sign = next(); take("+") || take("-"); sign = next())
    all.push_back(sign == '+' ? factors() : combine(Op::product, {whole(-1), factors()}, start));
  return combine(Op::sum, all, start);
}

Parsed Parser::factors() {
  next();
  const std::size_t start = at_;
  std::vector<Parsed> all{signed_power()};
  for (char sign = next(); take("*") || take("/"); sign = next()) {
    const std::size_t place = at_ - 1;
    all.push_back(sign == '*' ? signed_power() : combine(Op::power, {signed_power(), whole(-1)}, place));
  }
  return combine(Op::product, all, start);
}

/// −a^b is −(a^b), and a^b^c is a^(b^c).
Parsed Parser::signed_power() {
  const char sign = next();
  const std::size_t start = at_;
  if (++depth_ > deepest_expression)
    error(start, fmt::format("this is nested deeper than the limit of {}", deepest_expression));
  Parsed result;
  if (take("-") || take("+")) {
    result = combine(Op::product, {whole(sign == '-' ? -1 : 1), signed_power()}, start);
  } else {
    result = primary();
    if (take("^") || take("**")) result = combine(Op::power, {result, signed_power()}, start);
  }
  --depth_;
  return result;
}

Parsed Parser::primary() {
  const char c = next();
  if (is_digit(c) || c == '.') return number();
  if (is_name_character(c)) return named();
  const std::size_t opening = at_;
  if (!take("(")) unexpected("a number, a name or '('");
  Parsed inside = terms();
  close(opening);
  return inside;
}

Parsed Parser::number() {
  const std::size_t start = at_;
  const auto digits_at = [&](std::size_t from) {
    at_ = std::min(text_.find_first_not_of("0123456789", from), text_.size());
    return std::string(text_.substr(from, at_ - from));
  };
  const auto stands = [&](std::size_t at, std::string_view any) {
    return at < text_.size() && any.find(text_[at]) != std::string_view::npos;
  };
  std::string digits = digits_at(at_);
  const std::string decimals = stands(at_, ".") ? digits_at(at_ + 1) : "";
  digits += decimals;
  std::int64_t exponent = 0;
  if (const std::size_t first = at_ + (stands(at_ + 1, "+-") ? 2 : 1); stands(at_, "eE") && stands(first, "0123456789"))
    exponent = (text_[first - 1] == '-' ? -1 : 1) * parse_integer(digits_at(first)).value_or(INT64_MAX);
  const std::optional<double> value = parse_number(text_.substr(start, at_ - start));
  if (digits.empty()) error(start, "this point belongs to no number");
  if (!value || digits.size() > 100 || std::abs(exponent) > 400) error(start, "this number is out of range");
  return {Expr::decimal(digits, static_cast<int>(exponent - std::ssize(decimals))), constant, *value};
}

Parsed Parser::named() {
  const std::size_t start = at_;
  while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
  const std::string name(text_.substr(start, at_ - start));
  const auto found = scope_.entries_.find(name);
  const bool known = found != scope_.entries_.end();
  if (known && found->second.is_record) {
    if (!take("(") || !take("t") || !take(")"))
      error(start, fmt::format("a record is written {}(t); its `delay` shifts it in time", name));
  } else if (next() == '(') {
    return function(name, start);
  }
  if (!known && name == "pi") return {Expr::pi(), constant, std::numbers::pi};
  if (!known) {
    std::vector<std::string> names;
    names.reserve(scope_.entries_.size());
    for (const auto& entry : scope_.entries_) names.push_back(entry.first);
    error(start, fmt::format("unknown symbol '{}', which is no coordinate, parameter or definition{}", excerpt(name),
                             suggest(name, names)));
  }
  if (found->second.in_progress) error(start, fmt::format("`{}` is defined by itself", name));
  const Parsed& meaning = scope_.resolve(found->second, depth_);
  if ((meaning.uses & ~allowed_) != 0)
    error(start, fmt::format("`{}` cannot stand here, where only these can: {}", name, roles_text(allowed_)));
  return meaning;
}

Parsed Parser::function(const std::string& name, std::size_t start) {
  const auto* const found = std::ranges::find(functions, name, &Function::name);
  if (found == functions.end() && name != "sqrt") {
    if (scope_.entries_.contains(name)) error(start, fmt::format("`{}` is no function; a product needs its *", name));
    std::vector<std::string> names{"sqrt"};
    for (const Function& one : functions) names.emplace_back(one.name);
    error(start, fmt::format("unknown function '{}'{}", excerpt(name), suggest(name, names)));
  }
  const std::size_t opening = at_++;
  std::vector<Parsed> arguments{terms()};
  while (take(",")) arguments.push_back(terms());
  close(opening);
  const int wanted = found == functions.end() ? 1 : found->arguments;
  if (std::ssize(arguments) != wanted)
    error(start, fmt::format("{} takes {} argument(s), not {}", name, wanted, arguments.size()));
  if (found != functions.end()) return combine(found->op, arguments, start);
  return combine(Op::power, {arguments[0], {Expr::decimal("5", -1), constant, 0.5, 0}}, start);
}

}  // namespace strutt::lagrangian
