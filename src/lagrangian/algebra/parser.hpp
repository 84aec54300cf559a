#pragma once

#include "lagrangian/algebra/scope.hpp"

namespace strutt::lagrangian {

// docs/limits.md lists these.
inline constexpr std::size_t longest_expression = 20'000;  ///< characters
inline constexpr int deepest_expression = 100;             ///< brackets, powers and definitions within each other
inline constexpr double largest_expression = 100'000;      ///< names and numbers, with the definitions written out

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Reads one expression by recursive descent. GiNaC's own parser has no positions or limits, and takes names such as
/// I and gamma for itself.
class Parser {
 public:
  Parser(Scope& scope, const Source& source, unsigned allowed, int depth)
      : scope_(scope), source_(source), text_(source.text), allowed_(allowed), depth_(depth) {}

  Parsed parse();

 private:
  Parsed terms();
  Parsed factors();
  Parsed signed_power();
  Parsed primary();
  Parsed number();
  Parsed named();
  Parsed function(const std::string& name, std::size_t start);
  Parsed combine(Op op, const std::vector<Parsed>& operands, std::size_t start);

  /// The next character after white space; 0 at the end.
  char next();
  bool take(std::string_view token);
  void close(std::size_t opening);
  [[noreturn]] void unexpected(const char* expected);
  [[noreturn]] void error(std::size_t at, const std::string& cause) const;

  Scope& scope_;
  const Source& source_;
  std::string_view text_;
  unsigned allowed_;
  int depth_;
  std::size_t at_ = 0;
};

}  // namespace strutt::lagrangian
