#include "lagrangian/routh.hpp"

#include "lagrangian/judge.hpp"

namespace strutt::lagrangian {
namespace {

void require_symmetry(const Model& model, const Exprs& direction, const Where& where) {
  Judge judge(model);
  const auto require = [&](const Exprs& zeros, const char* fault) {
    const Verdict verdict = judge.vanishes(zeros);
    if (!verdict.holds) reject(where, "this translation is no symmetry: {}, as at {}", fault, verdict.counterexample);
  };
  const auto change_of = [&](const Expr& e) { return dot(direction, gradient(e, model.positions())); };
  require({change_of(model.lagrangian)}, "L changes along it");
  require({dot(direction, model.equations.applied)}, "the forces change its momentum");
  Exprs changes;
  for (const Expr& force : model.equations.applied) changes.push_back(change_of(force));
  require(changes, "the forces change along it");
  const Expr momentum = dot(direction, model.equations.momenta);
  const Expr inertia = dot(direction, gradient(momentum, model.velocities()));
  if (judge.vanishes({inertia}).holds || !judge.vanishes(gradient(inertia, model.velocities())).holds)
    reject(where, "the momentum {} must be linear in the speed of the translation", model.text(momentum));
}

}  // namespace

Routh reduce_routh(const Model& model, const Exprs& direction, const Expr& momentum, const Where& where) {
  require_symmetry(model, direction, where);
  std::size_t last = model.size() - 1;
  while (direction[last].is_zero()) --last;
  const Coordinate& lost = model.coordinates[last];

  // The reduced state is the full one where s = 0, in a frame that moves with ṡ.
  Exprs relative = model.velocities();
  relative[last] = 0;
  Substitutions state = model.moving_at(relative);
  state.emplace_back(lost.position.symbol, 0);
  const Expr total = dot(direction, model.equations.momenta);
  const Expr inertia = dot(direction, gradient(total, model.velocities()));
  const Expr speed = simplified(substitute((momentum - total) / inertia, state));

  Routh routh{model, {}, {}};
  Model& reduced = routh.reduced;
  for (std::size_t i = 0; i < model.size(); ++i)
    state[i].second = routh.velocities.emplace_back(simplified(relative[i] + direction[i] * speed));
  reduced.coordinates.clear();
  reduced.forces.clear();
  for (std::size_t i = 0; i < model.size(); ++i) {
    if (i == last) continue;
    reduced.coordinates.push_back(model.coordinates[i]);
    reduced.forces.push_back(simplified(substitute(model.equations.applied[i], state)));
    routh.meanings.push_back(model.coordinates[i].position.symbol -
                             direction[i] / direction[last] * lost.position.symbol);
  }
  reduced.lagrangian = simplified(substitute(model.lagrangian, state) - momentum * speed);
  reduced.dissipation = 0;
  reduced.derive();
  return routh;
}

Routh unreduced(const Model& model) { return {model, model.positions(), model.velocities()}; }

Exprs reconstruct(const Routh& routh, const Exprs& field) {
  Substitutions meanings;
  for (std::size_t i = 0; i < field.size(); ++i)
    meanings.emplace_back(routh.reduced.coordinates[i].position.symbol, routh.meanings[i]);
  return substitute(substitute(routh.velocities, routh.reduced.moving_at(field)), meanings);
}

}  // namespace strutt::lagrangian
