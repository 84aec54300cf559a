#pragma once

#include <optional>

#include "lagrangian/algebra/form.hpp"

namespace strutt::lagrangian {

/// An expression as the user wrote it.
struct Source {
  std::string text;
  Where where;
  std::string label;  ///< its key, for messages
};

/// What an expression, or a part of one, has come to.
struct Parsed {
  Expr expr;
  unsigned uses = constant;
  double value = 0;  ///< where it uses constants only
  double size = 1;   ///< with the definitions written out
  int depth = 0;     ///< likewise
};

struct Variable {
  std::string name;
  Expr symbol;
  std::size_t slot = 0;
};

inline constexpr unsigned of_state = of_time | of_position | of_velocity;

/// The names that expressions may use. Everything here throws InputError.
class Scope {
 public:
  /// A symbol that the user can write. With `is_record`, it is written name(t).
  Variable add_variable(const std::string& name, unsigned role, const Where& where, bool is_record = false);
  /// A symbol that only Strutt's own expressions hold.
  Variable add_hidden(const std::string& name, unsigned role, double value = 0);
  /// A constant that stays a symbol. It may use other parameters, in any order.
  Variable add_parameter(const std::string& name, const Source& source);
  /// A name for an expression, which is written out wherever it is used.
  void add_definition(const std::string& name, const Source& source);
  /// Reads the parameters and definitions that nothing has used yet.
  void resolve_all();

  /// `allowed` holds the roles that the expression may use. An error shows its place in the text.
  Parsed parse(const Source& source, unsigned allowed);

  [[nodiscard]] const Slots& slots() const { return slots_; }
  /// For each slot: a parameter's value, and otherwise zero.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  [[nodiscard]] std::vector<Variable> parameters() const;
  /// With the parameters' exact values in place of their symbols, but for those in `kept`.
  [[nodiscard]] Expr with_values(const Expr& e, const std::vector<Variable>& kept = {}) const;
  [[nodiscard]] unsigned uses(const Expr& e) const;
  [[nodiscard]] std::string text(const Expr& e) const { return text_of(e, slots_); }

 private:
  friend class Parser;

  struct Entry {
    Source source;
    std::optional<Parsed> parsed{};
    std::optional<Variable> parameter{};
    bool is_record = false;
    bool in_progress = false;
  };

  Entry& declare(const std::string& name, const Source& source);
  const Parsed& resolve(Entry& entry, int depth);

  std::map<std::string, Entry> entries_;
  std::vector<std::pair<Variable, Expr>> parameters_;  ///< each after those that it uses
  Slots slots_;
  std::vector<double> values_{0};  ///< slot 0 stands for no symbol
};

}  // namespace strutt::lagrangian
