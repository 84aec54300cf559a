#include "lagrangian/integrator.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "lagrangian/numerics.hpp"
#include "lagrangian/schemes.hpp"

namespace strutt::lagrangian {
namespace {

/// The errors of all steps add up, so each is held tighter than the whole. The implicit scheme's estimate is of a
/// lower order, and errs on the safe side.
constexpr double explicit_share = 0.01;
constexpr double implicit_share = 0.1;
constexpr double smallest_scale = 1e-30;
constexpr double shortest_step = 1e-22;  ///< of the whole span

constexpr int least_patience = 40;  ///< steps between two trials of the other scheme
constexpr int most_patience = 1280;
constexpr int trial_steps = 16;
constexpr int judged_steps = 8;

constexpr long progress_steps = 20'000;
constexpr double most_steps = 1e8;

}  // namespace

Integrator::Integrator(Flow flow, Vector start, double tolerance, double end)
    : y(std::move(start)),
      flow_(std::move(flow)),
      tolerance_(tolerance),
      end_(end),
      span_(end - y[0]),
      peaks_(y.size()),
      foreseen_(y.size()),
      scales_(y.size()),
      noise_(y.size()),
      patience_(least_patience),
      marked_time_(y[0]),
      schemes_(std::make_unique<Schemes>(
          y.size(), 1e-3 * shortest_step * span_, span_,
          [this](const double* state, double* rates) { evaluate(state, rates); },
          [this](const double* state, double shift, double* matrix) { fill_jacobian(state, shift, matrix); })) {}

Integrator::~Integrator() = default;

void Integrator::evaluate(const double* state, double* rates) {
  rates[0] = 1;
  const std::span<double> all(rates, y.size());
  if (flow_.rates(state, rates) && all_finite(all) && largest_of(all) < 1e100) return;
  std::fill_n(rates, y.size(), 0);
  undefined_ = true;
}

/// shift·I − ∂f/∂y. A W-scheme keeps its order with an inexact matrix.
void Integrator::fill_jacobian(const double* state, double shift, double* matrix) {
  const std::size_t size = y.size();
  const std::size_t last = flow_.positions + flow_.velocities;
  Vector moved(state, state + size);
  Vector base(size);
  evaluate(state, base.data());
  const bool was_undefined = undefined_;
  std::fill_n(matrix, size * size, 0);
  for (std::size_t j = last + 1; j-- > 0 && !was_undefined;) {
    double* const column = matrix + j * size;
    if (j > 0 && flow_.slopes) {
      flow_.slopes(j, column);
      for (std::size_t i = 0; i < size; ++i) column[i] = -column[i];
      continue;
    }
    moved[j] +=
        j == 0 ? std::max(1e-4 / shift, 1e-10 * std::abs(state[0])) : 1e-7 * std::max(std::abs(state[j]), scales_[j]);
    undefined_ = false;
    evaluate(moved.data(), column);
    for (std::size_t i = 0; i < size; ++i) column[i] = undefined_ ? 0 : (base[i] - column[i]) / (moved[j] - state[j]);
    moved[j] = state[j];
  }
  for (std::size_t i = flow_.positions + 1; i <= last; ++i) {
    double terms = 0;
    for (std::size_t j = 1; j <= last; ++j) terms += std::abs(matrix[j * size + i] * state[j]);
    const double resistance =
        std::abs(matrix[i * size + i]) + std::abs(matrix[(i - flow_.positions) * size + i]) / shift;
    noise_[i] = DBL_EPSILON * terms / (shift + resistance);
  }
  for (std::size_t i = 0; i < size; ++i) matrix[i * size + i] += shift;
  undefined_ = was_undefined;
}

/// A motion from rest has no size yet to measure its error against.
void Integrator::look_ahead(double time) {
  const double interval = time - y[0];
  interval_ = std::max(interval_, interval);
  Vector later = y;
  later[0] = time;
  evaluate(later.data(), foreseen_.data());
  for (double& value : foreseen_) value = 1e-3 * std::abs(value) * interval;
  for (std::size_t i = 1; i <= flow_.velocities; ++i) foreseen_[i] += 1e-3 * foreseen_[flow_.positions + i] * interval;
}

void Integrator::set_scales() {
  const double tolerance = tolerance_ * (implicit_ ? implicit_share : explicit_share);
  for (std::size_t i = 1; i < y.size(); ++i) peaks_[i] = std::max(peaks_[i], std::abs(y[i]));
  for (const auto& [first, count] :
       {std::pair{std::size_t{1}, flow_.positions}, {1 + flow_.positions, flow_.velocities}}) {
    const double least = std::max(smallest_scale, flow_.least_share * largest_of({peaks_.data() + first, count}));
    for (std::size_t i = first; i < first + count; ++i) {
      scales_[i] = std::max({peaks_[i], foreseen_[i], least});
      // At an equilibrium, a velocity is only the round-off of its position.
      const double noise = i > flow_.positions ? DBL_EPSILON * std::abs(y[i - flow_.positions]) / interval_ : 0;
      schemes_->allowed[i] =
          std::max(tolerance, 4 * DBL_EPSILON) * scales_[i] + 100 * noise + (implicit_ ? 10 * noise_[i] : 0);
    }
  }
}

/// Stiffness shows in the steps themselves: now and then the other scheme takes a few, and the faster one goes on.
void Integrator::choose_scheme(double step, bool cut_short) {
  const int length = on_trial_ ? trial_steps : patience_;
  if (++counted_ > length - judged_steps) {
    covered_ += step;
    cut_short_ += cut_short ? 1 : 0;
  }
  if (counted_ < length) return;
  const double pace = covered_ / (implicit_ ? 3 + static_cast<double>(y.size()) / 6 : 1);
  if (on_trial_) {
    patience_ = pace > pace_to_beat_ ? least_patience : std::min(2 * patience_, most_patience);
    if (pace <= pace_to_beat_) implicit_ = !implicit_;
    on_trial_ = false;
  } else if (implicit_ || cut_short_ <= 1) {
    pace_to_beat_ = pace;
    implicit_ = !implicit_;
    on_trial_ = true;
  }
  counted_ = cut_short_ = 0;
  covered_ = 0;
}

void Integrator::require_progress() {
  if (++free_steps_ < progress_steps) return;
  const double mean = (y[0] - marked_time_) / progress_steps;
  if (flow_.may_chatter && mean < 1e-4 * interval_ && mean * 1e6 < end_ - y[0])
    throw Stalled("a force flips in every step");
  // A fast start may yet die away.
  hopeless_ = mean * most_steps < end_ - y[0] ? hopeless_ + 1 : 0;
  if (hopeless_ >= 5)
    throw Stalled(
        fmt::format("the steps have shrunk to {:.2g}, so that over {:.0g} more would be needed", mean, most_steps));
  free_steps_ = 0;
  marked_time_ = y[0];
}

void Integrator::advance_to(double time) {
  if (time <= y[0]) return;
  look_ahead(time);
  if (step_ == 0) step_ = 0.01 * (time - y[0]);
  while (y[0] < time) {
    if (step_ < shortest_step * span_) throw Stalled("the steps have shrunk to nothing");
    const double left = time - y[0];
    const double size = step_ >= left ? left : std::min(step_, left / 2);
    set_scales();
    const Vector before = y;
    undefined_ = false;
    const auto [good, next] = schemes_->step(implicit_, y, size);
    if (!good || undefined_ || !all_finite(y)) {
      y = before;
      step_ = undefined_ || !(next < size) ? size / 8 : 0.7 * next;
      continue;
    }
    if (largest_of({&y[1], flow_.positions}) > 1e50) throw Stalled("a value has passed 1e50");
    const bool arrived = size == left;
    y[0] = arrived ? time : before[0] + size;
    step_ = size < step_ && next >= size ? std::max(step_, next) : next;
    ++steps;
    implicit_steps += implicit_ ? 1 : 0;
    if (flow_.after_step) flow_.after_step(y);
    choose_scheme(size, arrived);
    if (!arrived) require_progress();
  }
}

}  // namespace strutt::lagrangian
