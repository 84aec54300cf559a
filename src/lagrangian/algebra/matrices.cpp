#include "lagrangian/algebra/matrices.hpp"

namespace strutt::lagrangian {
namespace {

std::vector<Exprs> by_determinants(const ExprMatrix& a, const std::vector<Exprs>& right_sides) {
  const Expr whole = simplified(determinant(a));
  std::vector<Exprs> solutions;
  for (const Exprs& b : right_sides) {
    Exprs& x = solutions.emplace_back();
    for (std::size_t j = 0; j < a.size(); ++j) {
      ExprMatrix replaced = a;
      for (std::size_t i = 0; i < a.size(); ++i) replaced[i][j] = b[i];
      x.push_back(determinant(replaced) / whole);
    }
  }
  return solutions;
}

}  // namespace

Expr dot(const Exprs& a, const Exprs& b) {
  Exprs terms;
  for (std::size_t i = 0; i < a.size(); ++i) terms.push_back(a[i] * b[i]);
  return sum(terms);
}

Exprs gradient(const Expr& e, const Exprs& symbols) {
  Exprs slopes;
  for (const Expr& symbol : symbols) slopes.push_back(derivative(e, symbol));
  return slopes;
}

Exprs substitute(Exprs all, const Substitutions& substitutions) {
  for (Expr& e : all) e = substitute(e, substitutions);
  return all;
}

ExprMatrix transposed(const ExprMatrix& a) {
  ExprMatrix turned(a.empty() ? 0 : a[0].size());
  for (const Exprs& row : a) {
    for (std::size_t j = 0; j < row.size(); ++j) turned[j].push_back(row[j]);
  }
  return turned;
}

Expr determinant(const ExprMatrix& a) {
  if (a.empty()) return 1;
  Exprs terms;
  for (std::size_t j = 0; j < a.size(); ++j) {
    if (a[0][j].is_zero()) continue;
    ExprMatrix rest(a.begin() + 1, a.end());
    for (Exprs& row : rest) row.erase(row.begin() + static_cast<std::ptrdiff_t>(j));
    terms.push_back(product({j % 2 == 0 ? 1 : -1, a[0][j], determinant(rest)}));
  }
  return sum(terms);
}

std::vector<Exprs> solve(ExprMatrix a, std::vector<Exprs> right_sides) {
  const std::size_t size = a.size();
  if (size <= 4) return by_determinants(a, right_sides);
  for (std::size_t k = 0; k < size; ++k) {
    std::size_t pivot = k;
    while (pivot < size && simplified(a[pivot][k]).is_zero()) ++pivot;
    if (pivot == size) throw AlgebraError("a matrix is singular");
    std::swap(a[k], a[pivot]);
    for (Exprs& b : right_sides) std::swap(b[k], b[pivot]);
    for (std::size_t i = k + 1; i < size; ++i) {
      if (a[i][k].is_zero()) continue;
      const Expr factor = a[i][k] / a[k][k];
      for (std::size_t j = k + 1; j < size; ++j) a[i][j] = a[i][j] - factor * a[k][j];
      for (Exprs& b : right_sides) b[i] = b[i] - factor * b[k];
    }
  }
  for (Exprs& x : right_sides) {
    for (std::size_t k = size; k-- > 0;) {
      for (std::size_t j = k + 1; j < size; ++j) x[k] = x[k] - a[k][j] * x[j];
      x[k] = x[k] / a[k][k];
    }
  }
  return right_sides;
}

}  // namespace strutt::lagrangian
