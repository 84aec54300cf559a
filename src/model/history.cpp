#include "model/history.hpp"

#include <algorithm>
#include <cmath>

namespace strutt {
namespace {

/// The state `t` after a point, where the value starts at `value` and has this slope.
std::array<double, 3> advance(const std::array<double, 2>& integrals, double value, double slope, double t) {
  return {value + slope * t, integrals[0] + t * (value + slope * t / 2),
          integrals[1] + t * (integrals[0] + t * (value / 2 + slope * t / 6))};
}

}  // namespace

History::History(std::vector<double> times, std::vector<double> values)
    : times_(std::move(times)), values_(std::move(values)) {
  integrate();
}

History::History(const Record& record, double factor, double delay) : zero_outside_(true) {
  for (std::size_t i = 0; i < record.acceleration.size(); ++i) {
    times_.push_back(delay + static_cast<double>(i) * record.dt);
    values_.push_back(factor * record.acceleration[i]);
  }
  integrate();
}

void History::integrate() {
  integrals_.assign(times_.size(), {});
  for (std::size_t i = 1; i < times_.size(); ++i) {
    const double span = times_[i] - times_[i - 1];
    const auto end = advance(integrals_[i - 1], values_[i - 1], (values_[i] - values_[i - 1]) / span, span);
    integrals_[i] = {end[1], end[2]};
  }
}

std::array<double, 3> History::at(double time) const {
  // A step that lands on the first or last sample must see it, whichever way n·dt was rounded.
  const double slack = 1e-12 * std::abs(time);
  if (time <= times_.front()) return {zero_outside_ && time < times_.front() - slack ? 0 : values_.front(), 0, 0};
  if (time >= times_.back()) {
    const double held = zero_outside_ && time > times_.back() + slack ? 0 : values_.back();
    return advance(integrals_.back(), held, 0, time - times_.back());
  }
  // A record's samples are evenly spaced, so it seldom needs the search.
  const double share = (time - times_.front()) / (times_.back() - times_.front());
  std::size_t i =
      std::min(static_cast<std::size_t>(share * static_cast<double>(times_.size() - 1) + 1e-6), times_.size() - 2);
  if (time < times_[i]) --i;
  if (time < times_[i] || time >= times_[i + 1])
    i = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin() - 1;
  return advance(integrals_[i], values_[i], (values_[i + 1] - values_[i]) / (times_[i + 1] - times_[i]),
                 time - times_[i]);
}

}  // namespace strutt
