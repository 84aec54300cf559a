#pragma once

#include <map>
#include <string>
#include <vector>

#include "lagrangian/algebra/expr.hpp"

namespace strutt::lagrangian {

/// What a symbol stands for. As bits, they say what an expression uses or may use.
enum Role : unsigned { constant = 0, of_time = 1, of_position = 2, of_velocity = 4, of_acceleration = 8 };

/// A symbol's place among the values that an expression is evaluated with.
struct Slot {
  std::size_t index = 0;
  unsigned role = constant;
};

using Slots = std::map<std::string, Slot>;

/// Expressions with their terms and signs in one fixed order, and each distinct part held once. GiNaC's own order
/// changes from run to run, and printed equations and round-off must not.
class Form {
 public:
  /// A factor times a node; without a node, the number itself.
  struct Ref {
    double factor = 0;
    int node = -1;
  };
  struct Node {
    Op op = Op::number;
    std::string name{};  ///< of a symbol
    Slot slot{};         ///< of a symbol; otherwise of the first symbol in it that has the highest role
    std::vector<Ref> operands{};
  };

  Form(const Exprs& expressions, const Slots& slots);

  [[nodiscard]] const std::vector<Ref>& roots() const { return roots_; }
  /// Operands stand before the nodes that use them.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

 private:
  Ref combine(Op op, std::vector<Ref> operands);
  int intern(Node node);
  [[nodiscard]] bool before(Ref a, Ref b) const;
  [[nodiscard]] Slot slot_of(Ref ref) const { return ref.node < 0 ? Slot() : nodes_[ref.node].slot; }

  std::vector<Ref> roots_;
  std::vector<Node> nodes_;
  std::map<std::string, int> known_;
};

/// Text that reads back as the same expression, or a remark where that would fill pages.
std::string text_of(const Expr& e, const Slots& slots);

}  // namespace strutt::lagrangian
