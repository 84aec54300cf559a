#include "output/suite_output.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "formats/plot.hpp"
#include "signals/measures.hpp"

namespace strutt {
namespace {

constexpr std::size_t most_plotted_probes = 12;

void set_statistics(const Json& place, const std::array<double, 3>& values) {
  place["mean"].set(values[0]);
  place["median"].set(values[1]);
  place["max"].set(values[2]);
}

class SuiteWriter {
 public:
  SuiteWriter(const AnalysisOutput& output, const std::vector<TransientResult>& results)
      : output_(output), options_(std::get<TransientAnalysis>(output.analysis.options)), results_(results) {
    for (std::size_t i = 0; i < results.size(); ++i) by_intensity_[options_.shakings[i].intensity].push_back(i);
  }

  void records(const std::vector<NonlinearLink>& links) const {
    std::vector<std::string> failed;
    html::Table table{
        .caption = "Records",
        .columns = {{"Record", "", true}, {"Components", "", true}, {"Step", "s"}, {"Steps"}, {"Ledger residual"}}};
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const Shaking& shaking = options_.shakings[i];
      const TransientResult& result = results_[i];
      const AnalysisOutput record{output_.results, output_.analysis, output_.name + "/" + shaking.name,
                                  output_.summary["records"][shaking.name]};
      if (!result.failure.empty()) failed.push_back(shaking.name);
      if (shaking.failure.empty()) {
        summarise_transient(record, shaking, links, result);
        import_history(record);
      } else {
        record.summary["error"].set(shaking.failure);
      }
      std::vector<std::string> parts;
      for (const GroundComponent& part : shaking.ground_motion) {
        const double scale = part.scale * shaking.intensity;
        parts.push_back(
            fmt::format("{} × {:.4g}, PGA {:.3g} g", std::filesystem::path(part.file).filename().string(), scale,
                        std::abs(scale * part.record->acceleration[part.record->peak_index()]) / standard_gravity));
      }
      table.rows.push_back(
          {{shaking.name, result.failure.empty() ? join(parts, "; ") : result.failure, fmt::format("{:g}", shaking.dt),
            std::to_string(result.steps), fmt::format("{:.0e}", result.residual)},
           !result.failure.empty()});
    }
    if (!failed.empty()) table.note = "Marked records have failed, so there are no statistics.";
    output_.summary["failed"].set(failed);
    output_.results.body.table(table);
  }

  void peaks() const {
    std::vector<std::string> header{"record", "scale"};
    for (const int probe : output_.analysis.probes) header.push_back(output_.probe(probe).name);
    CsvWriter csv(output_.file("peaks.csv"), header);
    for (std::size_t i = 0; i < results_.size(); ++i) {
      std::vector<CsvCell> cells{options_.shakings[i].name, options_.shakings[i].intensity};
      for (const int probe : output_.analysis.probes) cells.emplace_back(peak(i, probe));
      csv.row(cells);
    }
    csv.close();
  }

  void statistics(Log& log) const {
    std::vector<std::size_t> all(results_.size());
    std::iota(all.begin(), all.end(), 0);
    output_.summary["statistics"].set_empty_object();
    CsvWriter csv(output_.file("statistics.csv"), {"probe", "mean", "median", "max", "unit"});
    html::Table table{
        .caption = "Peaks over the suite",
        .columns = {
            {"Probe", "", true}, {"Quantity", "", true}, {"Unit", "", true}, {"Mean"}, {"Median"}, {"Largest"}}};
    std::vector<html::Figure> figures;
    for (const int probe : output_.analysis.probes) {
      const ProbeSpec& spec = output_.probe(probe);
      const std::array<double, 3> values = statistics_of(peaks_of(all, probe));
      set_statistics(output_.summary["statistics"][spec.name], values);
      csv.row({spec.name, values[0], values[1], values[2], spec.unit});
      table.rows.push_back({{spec.name, spec.description, spec.unit, significant(values[0]), significant(values[1]),
                             significant(values[2])}});
      log.say("  {}: mean {:.5g}, median {:.5g}, max {:.5g} {}", spec.name, values[0], values[1], values[2], spec.unit);
      if (figures.size() < most_plotted_probes)
        figures.push_back(
            {plot::draw(plot_of(probe, values[0])), fmt::format("Peaks of {}: {}.", spec.name, spec.description)});
    }
    csv.close();
    for (const auto& [intensity, members] : by_intensity_) {
      if (by_intensity_.size() == 1) break;
      const Json place = output_.summary["statistics_by_scale"].append();
      place["scale"].set(intensity);
      for (const int probe : output_.analysis.probes)
        set_statistics(place["statistics"][output_.probe(probe).name], statistics_of(peaks_of(members, probe)));
    }
    if (figures.empty()) return;
    output_.results.body.table(table);
    output_.results.body.figures(figures);
  }

 private:
  [[nodiscard]] double peak(std::size_t i, int probe) const {
    return results_[i].failure.empty() ? results_[i].probes[probe].peak : or_null({});
  }

  [[nodiscard]] Vector peaks_of(const std::vector<std::size_t>& members, int probe) const {
    Vector peaks;
    peaks.reserve(members.size());
    for (const std::size_t i : members) peaks.push_back(peak(i, probe));
    return peaks;
  }

  /// Against the record's number, or in an incremental analysis against the scale.
  [[nodiscard]] plot::Plot plot_of(int probe, double mean) const {
    const bool incremental = by_intensity_.size() > 1;
    plot::Plot plot{.x = {.label = incremental ? "Scale" : "Record, in the table's order",
                          .from_zero = true,
                          .integer = !incremental},
                    .y = {.label = output_.probe(probe).name, .unit = output_.probe(probe).unit, .from_zero = true},
                    .size = plot::Size::half,
                    .markers = {{}}};
    for (std::size_t i = 0; i < results_.size(); ++i) {
      plot.markers[0].points.push_back(
          {incremental ? options_.shakings[i].intensity : static_cast<double>(i + 1), peak(i, probe), 0.05});
    }
    if (!incremental) {
      if (!std::isnan(mean)) plot.y_rules.push_back({mean, "mean"});
      return plot;
    }
    plot::Line& median = plot.lines.emplace_back(plot::Line{.name = "Median", .stroke = plot::Stroke::bold});
    for (const auto& [intensity, members] : by_intensity_) {
      median.curve.x.push_back(intensity);
      median.curve.y.push_back(statistics_of(peaks_of(members, probe))[1]);
    }
    return plot;
  }

  const AnalysisOutput& output_;
  const TransientAnalysis& options_;
  const std::vector<TransientResult>& results_;
  std::map<double, std::vector<std::size_t>> by_intensity_;
};

}  // namespace

void write_suite(const AnalysisOutput& output, const std::vector<NonlinearLink>& links,
                 const std::vector<TransientResult>& results, Log& log) {
  const SuiteWriter writer(output, results);
  writer.records(links);
  writer.peaks();
  writer.statistics(log);
}

}  // namespace strutt
