#include "lagrangian/dynamics.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace strutt::lagrangian {
namespace {

/// Of the terms of a constraint: a start typed to six digits passes.
constexpr double start_tolerance = 1e-6;

/// W, the forces, A, b, the constraints' drifts, and the two powers.
Exprs equation_terms(const Model& model) {
  const Equations& equations = model.equations;
  Exprs all;
  for (const Exprs& row : equations.inertia) all.insert(all.end(), row.begin(), row.end());
  all.insert(all.end(), equations.force.begin(), equations.force.end());
  for (const Constraint& constraint : model.constraints)
    all.insert(all.end(), constraint.row.begin(), constraint.row.end());
  for (const Constraint& constraint : model.constraints) all.push_back(constraint.offset);
  for (const Constraint& constraint : model.constraints) all.push_back(model.drift(constraint.rate));
  all.insert(all.end(), {equations.input_power, equations.dissipated_power});
  return all;
}

/// The momenta, the slips, the gaps, L and E.
Exprs measure_terms(const Model& model) {
  Exprs all = model.equations.momenta;
  for (const Constraint& constraint : model.constraints) all.push_back(constraint.rate);
  for (const Constraint& constraint : model.constraints) all.push_back(constraint.on_positions ? constraint.given : 0);
  all.insert(all.end(), {model.lagrangian, model.equations.energy});
  return all;
}

}  // namespace

Dynamics::Dynamics(const Model& the_model)
    : model(the_model),
      values(model.scope.values()),
      multipliers(model.constraints.size()),
      size_(model.size()),
      count_(model.constraints.size()),
      forces_(size_ * size_),
      rows_(forces_ + size_),
      offsets_(rows_ + count_ * size_),
      equations_(equation_terms(model), model.scope.slots()),
      measures_(measure_terms(model), model.scope.slots()) {}

void Dynamics::set(double time, const double* positions, const double* velocities) {
  model.set_time(values, time);
  for (const Coordinate& coordinate : model.coordinates) {
    values[coordinate.position.slot] = *positions++;
    values[coordinate.velocity.slot] = *velocities++;
  }
}

Vector Dynamics::get(Variable Coordinate::*kind) const {
  Vector all(size_);
  for (std::size_t i = 0; i < size_; ++i) all[i] = values[(model.coordinates[i].*kind).slot];
  return all;
}

std::string Dynamics::state_text(unsigned roles) const {
  std::vector<std::string> parts;
  const auto add = [&](const Variable& variable, Role role) {
    if ((roles & role) != 0) parts.push_back(fmt::format("{} = {:.7g}", variable.name, values[variable.slot]));
  };
  add(model.time, of_time);
  for (const Coordinate& coordinate : model.coordinates) {
    add(coordinate.position, of_position);
    add(coordinate.velocity, of_velocity);
  }
  return join(parts, ", ", 13);
}

bool Dynamics::evaluate() { return all_finite(terms_ = equations_(values)); }

Vector Dynamics::respond(Vector force, const Vector& target) const {
  Block matrix(size_ + count_, size_ + count_);
  for (std::size_t j = 0; j < size_; ++j) {
    std::copy_n(&terms_[j * size_], size_, &matrix(0, j));
    for (std::size_t k = 0; k < count_; ++k)
      matrix(j, size_ + k) = -(matrix(size_ + k, j) = terms_[rows_ + k * size_ + j]);
  }
  force.insert(force.end(), target.begin(), target.end());
  if (!solve_in_place(std::move(matrix), force) || !all_finite(force)) force.clear();
  return force;
}

bool Dynamics::solve() {
  if (!evaluate()) return false;
  for (std::size_t k = 0; k < count_; ++k) multipliers[k] = -terms_[offsets_ + count_ + k];
  const Vector x = respond({&terms_[forces_], &terms_[rows_]}, multipliers);
  if (x.empty()) return false;
  for (std::size_t i = 0; i < size_; ++i) values[model.coordinates[i].acceleration.slot] = x[i];
  std::copy_n(x.data() + size_, count_, multipliers.data());
  return true;
}

Dynamics::Measures Dynamics::measure() {
  Vector resting = values;
  for (const Coordinate& coordinate : model.coordinates) resting[coordinate.velocity.slot] = 0;
  const double rest_energy = 0 - measures_(resting)[size_ + 2 * count_];
  const Vector& all = measures_(values);
  const double* const slips = &all[size_];
  return {
      {all.data(), slips}, all.back() + 0, rest_energy, {slips, slips + count_}, {slips + count_, slips + 2 * count_}};
}

Block Dynamics::inertia() const {
  Block w(size_, size_);
  std::copy_n(terms_.data(), size_ * size_, w.data());
  return w;
}

std::vector<std::size_t> Dynamics::idle_rows() {
  const Vector sizes = equations_.magnitudes();
  double noise = 0;
  for (std::size_t at = 0; at < forces_; at += size_ + 1) {
    if (terms_[at] != 0 && std::isfinite(sizes[at])) noise = std::max(noise, 1e-15 * sizes[at] / std::abs(terms_[at]));
  }
  return singular_rows(inertia(), noise);
}

Block Dynamics::rows() const {
  Block a(size_, count_);
  std::copy_n(&terms_[rows_], size_ * count_, a.data());
  return strutt::transposed(a);
}

Vector Dynamics::net_of(const Vector& terms, const Vector& weights) const {
  Vector net(&terms[forces_], &terms[rows_]);
  for (std::size_t k = 0; k < count_; ++k) add_scaled(net, weights[k], {&terms[rows_ + k * size_], size_});
  return net;
}

Vector Dynamics::net_force_magnitudes() {
  Vector weights = multipliers;
  for (double& weight : weights) weight = std::abs(weight);
  return net_of(equations_.magnitudes(), weights);
}

Vector Dynamics::acceleration_slopes(std::size_t slot) {
  const Vector slopes = equations_.slopes(slot);
  const Vector accelerations = get(&Coordinate::acceleration);
  Vector force = net_of(slopes, multipliers);
  Vector target(count_);
  for (std::size_t i = 0; i < size_; ++i) force[i] -= local_dot({&slopes[i * size_], size_}, accelerations);
  for (std::size_t k = 0; k < count_; ++k)
    target[k] = -slopes[offsets_ + count_ + k] - local_dot({&slopes[rows_ + k * size_], size_}, accelerations);
  Vector all = respond(force, target);
  all.resize(size_);
  for (const double power : std::span(slopes).last(2)) all.push_back(std::isfinite(power) ? power : 0);
  return all;
}

Vector Dynamics::constraint_forces() const {
  Vector forces(size_);
  add_product(forces, 1, strutt::transposed(rows()), multipliers);
  return forces;
}

double Dynamics::input_power() const {
  double power = terms_[terms_.size() - 2];
  for (std::size_t k = 0; k < count_; ++k) power -= multipliers[k] * offset(k);
  return power;
}

bool Dynamics::hold_positions(Vector gaps) {
  gaps.resize(count_);
  double before = HUGE_VAL;
  for (int pass = 0; pass < 30; ++pass) {
    add_scaled(gaps, 1, measure().gaps);
    const double size = largest_of(gaps);
    // Newton's method goes on until only round-off is left.
    if (size == 0 || (size > before / 2 && size < 1e-12 * largest_of(measures_.magnitudes()))) return all_finite(gaps);
    before = size;
    const Vector change = evaluate() ? respond(Vector(size_), gaps) : Vector();
    if (change.empty()) return false;
    for (std::size_t i = 0; i < size_; ++i) values[model.coordinates[i].position.slot] -= change[i];
    gaps.assign(count_, 0);
  }
  return false;
}

bool Dynamics::hold_velocities(const Vector& momenta) {
  for (int pass = 0; pass < (momenta.empty() ? 1 : 8); ++pass) {
    const Measures now = measure();
    Vector excess(size_);
    for (std::size_t i = 0; i < momenta.size(); ++i) excess[i] = now.momenta[i] - momenta[i];
    const Vector change = evaluate() ? respond(excess, now.slips) : Vector();
    if (change.empty()) return false;
    for (std::size_t i = 0; i < size_; ++i) values[model.coordinates[i].velocity.slot] -= change[i];
  }
  return true;
}

std::string singular_text(const Model& model, const std::vector<std::size_t>& rows, const std::string& place) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const std::size_t i : rows) names.push_back(model.coordinates[i].velocity.name);
  return fmt::format("∂²L/∂q̇² is singular {}: {}{} has no inertia", place, rows.size() > 1 ? "a combination of " : "",
                     join(names, ", "));
}

void Dynamics::require_regular(const Where& where, const std::string& place) {
  if (!evaluate() || !std::isfinite(measure().energy)) {
    reject(where, "the equations have no finite value {} ({}); look for a division by zero, or a root of zero or less",
           place, state_text());
  }
  if (const std::vector<std::size_t> idle = idle_rows(); !idle.empty())
    reject(where, "{} at {}; start elsewhere, or choose other coordinates", singular_text(model, idle, place),
           state_text());
  if (const std::optional<std::size_t> row = null_space(rows()).redundant_row) {
    const Source& source = model.constraints[*row].source;
    reject(source.where, "{} is void {} ({}), or follows from those before it; take it out", source.label, place,
           state_text());
  }
}

void Dynamics::require_admissible(const Where& where, const std::string& place) {
  const Measures now = measure();
  const Vector sizes = measures_.magnitudes();
  for (std::size_t k = 0; k < count_; ++k) {
    const bool slips = std::abs(now.slips[k]) > start_tolerance * sizes[size_ + k];
    const bool gapes = std::abs(now.gaps[k]) > start_tolerance * sizes[size_ + count_ + k];
    if (!slips && !gapes) continue;
    const Constraint& constraint = model.constraints[k];
    reject(where, "{} breaks {} ({}): {} is {:.6g} there, not 0. A value may be an expression, such as R*cos(1)", place,
           constraint.source.label, constraint.source.where.text(),
           model.scope.text(gapes ? constraint.given : constraint.rate), gapes ? now.gaps[k] : now.slips[k]);
  }
}

}  // namespace strutt::lagrangian
