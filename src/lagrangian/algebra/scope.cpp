#include "lagrangian/algebra/scope.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "lagrangian/algebra/parser.hpp"

namespace strutt::lagrangian {

Scope::Entry& Scope::declare(const std::string& name, const Source& source) {
  if (name.empty() || name.size() > 100 || !std::ranges::all_of(name, is_name_character) || is_digit(name[0])) {
    reject(source.where, "'{}' cannot stand in an expression; use up to 100 letters, digits and _, with no digit first",
           excerpt(name));
  }
  const auto [place, added] = entries_.emplace(name, Entry{source});
  if (!added && name == "t") reject(source.where, "`t` is the time; choose another name");
  if (!added) {
    reject(source.where, "the name `{}` is taken, by {} at {}; choose another", name, place->second.source.label,
           place->second.source.where.text());
  }
  return place->second;
}

Variable Scope::add_hidden(const std::string& name, unsigned role, double value) {
  slots_[name] = {values_.size(), role};
  values_.push_back(value);
  return {name, Expr::symbol(name), values_.size() - 1};
}

Variable Scope::add_variable(const std::string& name, unsigned role, const Where& where, bool is_record) {
  const char* const kind = role == of_position ? "a coordinate" : is_record ? "a record" : "a coordinate's rate";
  Entry& entry = declare(name, {"", where, kind});
  Variable variable = add_hidden(is_record ? name + "(t)" : name, role);
  entry.parsed = Parsed{variable.symbol, role};
  entry.is_record = is_record;
  return variable;
}

Variable Scope::add_parameter(const std::string& name, const Source& source) {
  Entry& entry = declare(name, source);
  Variable variable = add_hidden(name, constant);
  entry.parameter = variable;
  return variable;
}

void Scope::add_definition(const std::string& name, const Source& source) { declare(name, source); }

const Parsed& Scope::resolve(Entry& entry, int depth) {
  if (entry.parsed) return *entry.parsed;
  entry.in_progress = true;
  Parsed parsed = Parser(*this, entry.source, entry.parameter ? constant : of_state | of_acceleration, depth).parse();
  entry.in_progress = false;
  if (entry.parameter) {
    const Variable& variable = *entry.parameter;
    values_[variable.slot] = parsed.value;
    parameters_.emplace_back(variable, parsed.expr);
    parsed = {variable.symbol, constant, parsed.value, 1, parsed.depth};
  }
  return entry.parsed.emplace(parsed);
}

void Scope::resolve_all() {
  for (auto& named : entries_) resolve(named.second, 0);
}

Parsed Scope::parse(const Source& source, unsigned allowed) { return Parser(*this, source, allowed, 0).parse(); }

std::vector<Variable> Scope::parameters() const {
  std::vector<Variable> all;
  all.reserve(parameters_.size());
  for (const auto& parameter : parameters_) all.push_back(parameter.first);
  std::ranges::sort(all, {}, &Variable::slot);
  return all;
}

Expr Scope::with_values(const Expr& e, const std::vector<Variable>& kept) const {
  Substitutions values;
  for (const auto& [variable, definition] : parameters_) {
    if (std::ranges::count(kept, variable.slot, &Variable::slot) > 0) continue;
    values.emplace_back(variable.symbol, definition.symbols().empty() ? definition : substitute(definition, values));
  }
  return substitute(e, values);
}

unsigned Scope::uses(const Expr& e) const {
  unsigned roles = constant;
  for (const std::string& name : e.symbols()) roles |= slots_.at(name).role;
  return roles;
}

}  // namespace strutt::lagrangian
