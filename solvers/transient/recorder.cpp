#include "solvers/transient/recorder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace strutt {
namespace {

constexpr long steps_in_a_batch = 64;

using LedgerValues = std::array<double, sizeof(Ledger) / sizeof(double)>;

}  // namespace

Recorder::Recorder(const Equations& equations, const Case& what, double dt) : equations_(equations), case_(what) {
  result_.dt = dt;
  result_.probes.resize(equations.gauges.size());
  if (!what.resumed) return;
  const Tally& tally = what.resumed->tally;
  result_ = tally.result;
  largest_energy_ = tally.largest_energy;
  largest_imbalance_ = tally.largest_imbalance;
  taken_ = flushed_ = result_.steps + 1;
}

void Recorder::take(const Motion& motion) {
  for (const Gauge& gauge : equations_.gauges) shares_.push_back(gauge_share(equations_, gauge, motion));
  take(motion, {});
}

void Recorder::take(const Motion& motion, std::span<const double> gauges) {
  shares_.insert(shares_.end(), gauges.begin(), gauges.end());
  const auto ledger = std::bit_cast<LedgerValues>(motion.ledger);
  shares_.insert(shares_.end(), ledger.begin(), ledger.end());
  for (const DeviceState& link : motion.links) links_.insert(links_.end(), {link.stretch[0], link.force[0]});
  case_.observer->inspect(taken_, motion);
  if (++taken_ - flushed_ == steps_in_a_batch) flush();
}

Tally Recorder::tally() {
  flush();
  return {result_, largest_energy_, largest_imbalance_};
}

TransientResult Recorder::finish(const Motion& motion) {
  flush();
  result_.link_losses = motion.link_losses;
  result_.residual = largest_energy_ > 0 ? largest_imbalance_ / largest_energy_ : 0;
  return std::move(result_);
}

void Recorder::flush() {
  sum_over(equations_.comm, shares_);
  const std::size_t gauges = equations_.gauges.size();
  const std::size_t link_values = 2 * equations_.links.size();
  together(equations_.comm, [&] {
    for (long step = flushed_; step < taken_ && !failed(); ++step) {
      const std::size_t row = step - flushed_;
      double* const values = shares_.data() + row * (gauges + LedgerValues().size());
      const double time = static_cast<double>(step) * result_.dt;
      for (const Drive& drive : case_.drives) {
        const std::array<double, 3> amounts = drive.at(time);
        for (std::size_t p = 0; p < gauges; ++p) {
          for (int k = 0; k < 3; ++k)
            values[p] += amounts[k] * case_.loading->patterns[drive.pattern].probe_offsets[p][k];
        }
      }
      LedgerValues entries{};
      std::copy_n(values + gauges, entries.size(), entries.begin());
      const auto ledger = std::bit_cast<Ledger>(entries);
      if (step == 0) result_.initial_energy = ledger.kinetic + ledger.strain;
      if (!std::isfinite(ledger.imbalance(result_.initial_energy))) {
        result_.failure =
            fmt::format("the motion overflowed at t = {:g} s; check the loads and the damping's sign", time);
        break;
      }
      const Sample sample{
          time, {values, gauges}, ledger, result_.initial_energy, {links_.data() + row * link_values, link_values}};
      account(sample);
      result_.steps = step;
      case_.observer->record(sample);
    }
  });
  flushed_ = taken_;
  shares_.clear();
  links_.clear();
}

void Recorder::account(const Sample& sample) {
  for (std::size_t p = 0; p < sample.probes.size(); ++p) {
    ProbeStatistics& statistics = result_.probes[p];
    const double value = statistics.final = sample.probes[p];
    statistics.min = std::min(statistics.min, value);
    statistics.max = std::max(statistics.max, value);
    if (std::abs(value) > statistics.peak) {
      statistics.peak = std::abs(value);
      statistics.peak_time = sample.time;
    }
  }
  const Ledger& ledger = result_.ledger = sample.ledger;
  largest_imbalance_ = std::max(largest_imbalance_, std::abs(ledger.imbalance(sample.initial_energy)));
  largest_energy_ = std::max({largest_energy_, std::abs(ledger.input), ledger.kinetic + std::abs(ledger.strain),
                              std::abs(ledger.dissipated()), std::abs(ledger.algorithmic)});
}

}  // namespace strutt
