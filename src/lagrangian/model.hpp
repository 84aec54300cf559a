#pragma once

#include <memory>

#include "lagrangian/algebra/matrices.hpp"
#include "lagrangian/algebra/scope.hpp"
#include "model/history.hpp"

/// Models of a few generalised coordinates: d/dt(∂L/∂q̇) − ∂L/∂q = −∂R/∂q̇ + Q + Aᵀλ. All of it runs on one rank.
namespace strutt::lagrangian {

inline constexpr std::size_t most_coordinates = 64;

struct Coordinate {
  Variable position;
  Variable velocity;
  Variable acceleration;
};

/// A record as a function of time.
struct Signal {
  std::string name;
  std::shared_ptr<const History> history;
  /// What the user's name stands for, and each of its derivatives down to the slope of the acceleration.
  std::vector<Variable> rates;
};

/// Where a symbol's values are drawn from, when a claim is tested by sampling.
struct Range {
  std::size_t slot;
  double low;
  double high;
};

/// A·q̇ + b = 0.
struct Constraint {
  Source source;
  Expr given;  ///< that, or a function of the coordinates whose rate it is
  // The rest is derived.
  bool on_positions = false;
  bool exact = false;  ///< it is the rate of some function of the coordinates and time
  Expr rate{};
  Exprs row{};  ///< A
  Expr offset{};
};

/// W·q̈ = force + Aᵀλ, and what else follows from the model.
struct Equations {
  Exprs momenta;
  ExprMatrix inertia;  ///< W = ∂²L/∂q̇²
  Exprs applied;       ///< Q − ∂R/∂q̇
  Exprs force;
  Expr energy;
  Expr input_power;  ///< q̇·Q − ∂L/∂t
  Expr dissipated_power;
};

struct Model {
  Where where;  ///< of L
  Scope scope;
  Variable time;
  std::vector<Coordinate> coordinates;
  std::vector<Signal> signals;
  std::vector<Range> domain;
  Expr lagrangian;
  Expr dissipation;
  Exprs forces;
  std::vector<Constraint> constraints;
  Equations equations;

  /// Fills in the equations and the constraints. Throws InputError for one that is not linear in the velocities.
  void derive();

  [[nodiscard]] std::size_t size() const { return coordinates.size(); }
  [[nodiscard]] const std::string& name(std::size_t i) const { return coordinates[i].position.name; }
  [[nodiscard]] Exprs symbols(Variable Coordinate::*kind) const;
  [[nodiscard]] Exprs positions() const { return symbols(&Coordinate::position); }
  [[nodiscard]] Exprs velocities() const { return symbols(&Coordinate::velocity); }
  /// Each velocity with its value.
  [[nodiscard]] Substitutions moving_at(const Exprs& values) const;
  [[nodiscard]] Expr at_rest(const Expr& e) const { return substitute(e, moving_at(Exprs(size()))); }

  /// ∂e/∂t, through the records too.
  [[nodiscard]] Expr by_time(const Expr& e) const;
  /// de/dt without its terms in the accelerations.
  [[nodiscard]] Expr drift(const Expr& e) const;
  /// d/dt(∂e/∂q̇) − ∂e/∂q for one coordinate, likewise.
  [[nodiscard]] Expr variation(const Expr& e, std::size_t i) const;
  /// Whether `e` provably does not change with the symbol.
  [[nodiscard]] static bool ignores(const Expr& e, const Expr& symbol) { return proves_zero(derivative(e, symbol)); }

  /// Simplified, for people.
  [[nodiscard]] std::string text(const Expr& e) const { return scope.text(simplified(e)); }
  /// Puts the time and the records' values into their slots.
  void set_time(std::vector<double>& values, double t) const;
  /// The times in (from, to) at which a function of time in these expressions jumps or kinks, as far as a scan of
  /// so many intervals finds them. Records aside.
  [[nodiscard]] std::vector<double> switch_times(const Exprs& expressions, double from, double to, long scan) const;
};

}  // namespace strutt::lagrangian
