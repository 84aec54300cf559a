#pragma once

#include <ginac/ginac.h>

#include <unordered_map>

#include "lagrangian/algebra/expr.hpp"

/// For the few files that speak to GiNaC itself.
namespace strutt::lagrangian {

using GiNaC::ex;
using GiNaC::ex_to;
using GiNaC::is_a;
using GiNaC::numeric;

struct Expr::Held {
  ex value;
};

inline Expr wrap(const ex& value) { return Expr(std::make_shared<const Expr::Held>(Expr::Held{value})); }

/// Expressions share their parts, so a walk that does not remember them can take exponential time.
template <typename Value>
using Memory = std::unordered_map<ex, Value>;

/// What the top of an expression does.
Op op_of(const ex& e);

/// A function or a power. A power that GiNaC would work out at any cost, or differentiate to 0/0, stays a function.
ex make(Op op, const ex& a, const ex& b = 0);

}  // namespace strutt::lagrangian
