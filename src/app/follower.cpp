#include "app/follower.hpp"

#include "output/transient_output.hpp"

namespace strutt {

Follower::Follower(const Shaker& shaker, std::vector<Drive> drives, const Reduction* reduction)
    : shaker_(shaker), drives_(std::move(drives)), reduction_(reduction) {
  if (reduction != nullptr && shaker.options.method == TransientAnalysis::Method::ritz) meter_.emplace(*reduction);
}

void Follower::resume(FollowerState state) {
  mark_ = std::move(state.history);
  envelopes_ = std::move(state.envelopes);
  if (meter_) meter_->set_state(state.meter);
}

std::vector<Vector> Follower::flush_history() {
  if (error_) std::rethrow_exception(error_);
  return history_->flush();
}

void Follower::write_history(const std::filesystem::path& folder, const AnalysisOutput* single_run) {
  history_ = std::make_unique<HistoryWriter>(shaker_.session.job, shaker_.analysis, folder, std::move(mark_));
  if (single_run != nullptr) history_->keep_in(*single_run, shaker_.state.system.links.size());
}

void Follower::watch_fields(const AnalysisOutput* single_run) {
  fields_.emplace(shaker_.state.system.layout, shaker_.watch.nodal, shaker_.watch.results, shaker_.loading.patterns,
                  drives_);
  if (shaker_.options.snapshot_every == 0) return;
  shaker_.session.write([&](Results& results) {
    series_ = std::make_unique<XdmfSeries>(single_run->file("snapshots.xdmf"), results.store, "mesh",
                                           single_run->dataset("snapshots"));
  });
}

void Follower::record(const Sample& sample) {
  if (meter_) meter_->take(sample);
  if (!history_ || error_) return;
  try {
    history_->record(sample);
  } catch (const AnalysisError&) {
    // In a basis each rank steps alone, and the others would wait for this one at the next field.
    if (reduction_ == nullptr || !fields_) throw;
    error_ = std::current_exception();
  }
}

void Follower::inspect(long step, const Motion& motion) {
  if (meter_) meter_->take(motion);
  const TransientAnalysis& options = shaker_.options;
  const bool snapshot_due = options.snapshot_every > 0 && step % options.snapshot_every == 0;
  const bool results = shaker_.watch.results.size > 0;
  if (!fields_ || !(options.envelopes || results || snapshot_due)) return;
  Fields& fields = *fields_;
  const Motion& full = in_full(motion);
  if (options.envelopes) envelopes_.take_nodal(fields, full);
  if (results) envelopes_.take_results(fields, full);
  if (snapshot_due) snapshot(fields, full);
}

const Motion& Follower::in_full(const Motion& motion) {
  if (reduction_ == nullptr) return motion;
  lifted_.time = motion.time;
  for (Vector Motion::*part : {&Motion::displacement, &Motion::velocity, &Motion::acceleration}) {
    (lifted_.*part).assign(reduction_->basis.rows(), 0);
    add_product(lifted_.*part, 1, reduction_->basis, motion.*part);
  }
  for (const Drive& drive : drives_) {
    if (!reduction_->corrections.empty())
      add_scaled(lifted_.displacement, drive.at(motion.time)[0], reduction_->corrections[drive.pattern]);
  }
  return lifted_;
}

void Follower::snapshot(Fields& fields, const Motion& motion) {
  const auto whole = [&](const Vector& x, int order) {
    return gather_field(shaker_.session.comm, shaker_.watch.nodal, fields.nodal(x, order, motion.time));
  };
  const std::array values{whole(motion.displacement, 0), whole(motion.velocity, 1), whole(motion.acceleration, 2)};
  shaker_.session.write([&](const Results& results) {
    const auto field = [&](const char* name, int order) {
      return Field{name, nodal_rows(results.drawing, values[order]), {}};
    };
    series_->add(motion.time, {field("displacement", 0), field("velocity", 1), field("absolute_acceleration", 2)});
  });
}

HistoryTraces Follower::close() {
  if (error_) std::rethrow_exception(error_);
  if (series_) series_->close();
  return history_ ? history_->close() : HistoryTraces();
}

Envelopes Follower::gather_envelopes() const {
  Envelopes whole;
  if (!fields_) return whole;
  const auto gathered = [&](const FieldMap& map, const Vector& local) {
    return gather_field(shaker_.session.comm, map, local);
  };
  if (shaker_.options.envelopes) {
    whole.displacement = gathered(shaker_.watch.nodal, envelopes_.displacement);
    whole.absolute_acceleration = gathered(shaker_.watch.nodal, envelopes_.absolute_acceleration);
  }
  whole.least_results = gathered(shaker_.watch.results, envelopes_.least_results);
  whole.greatest_results = gathered(shaker_.watch.results, envelopes_.greatest_results);
  return whole;
}

}  // namespace strutt
