#pragma once

#include "lagrangian/algebra/expr.hpp"

namespace strutt::lagrangian {

/// By rows.
using ExprMatrix = std::vector<Exprs>;

Expr dot(const Exprs& a, const Exprs& b);
Exprs gradient(const Expr& e, const Exprs& symbols);
Exprs substitute(Exprs all, const Substitutions& substitutions);
ExprMatrix transposed(const ExprMatrix& a);

/// By cofactors, so for a few rows only.
Expr determinant(const ExprMatrix& a);

/// A⁻¹·b for each b. Up to four rows, a result has no pole but those of A⁻¹. Throws AlgebraError where A is singular.
std::vector<Exprs> solve(ExprMatrix a, std::vector<Exprs> right_sides);

}  // namespace strutt::lagrangian
