#include "app/sweep.hpp"

#include <algorithm>

#include "app/inputs.hpp"
#include "app/lagrangian.hpp"
#include "app/parts.hpp"
#include "app/read_job.hpp"
#include "app/record_parts.hpp"
#include "app/session.hpp"
#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "checkpoint/stop.hpp"
#include "linalg/memo.hpp"
#include "output/comparison.hpp"

namespace strutt {
namespace {

namespace fs = std::filesystem;

std::string case_folder(std::size_t index) { return fmt::format("case_{}", index); }

class Sweeper {
 public:
  Sweeper(MPI_Comm comm, const RunRequest& request, const DeckSweep& sweep)
      : comm_(comm),
        request_(request),
        sweep_(sweep),
        log_(log_for(comm, request)),
        comparison_{sweep.title, request.deck, request.overrides, {}} {
    bool same_solver = true;
    for (const DeckSweep::Key& key : sweep.keys) {
      comparison_.keys.push_back(key.name);
      for (const std::string& path : key.paths) same_solver = same_solver && split(path, '.')[0] != "solver";
    }
    if (same_solver && !request.case_index) memo_.emplace(comm);
    for (std::size_t index = 0; index < sweep.count(); ++index) {
      ComparedCase& one = comparison_.cases.emplace_back(ComparedCase{case_folder(index), {}});
      for (std::size_t k = 0; k < sweep.keys.size(); ++k)
        one.values.push_back({sweep.value(index, k).yaml, sweep.value(index, k).number, sweep.choice(index, k)});
    }
  }

  void check() {
    std::vector<std::string> errors;
    for_each_case([&](std::size_t index) {
      announce(index);
      try {
        (sweep_.lagrangian ? check_lagrangian : check_case)(comm_, request_for(index));
      } catch (const AnalysisError& error) {
        errors.push_back(fmt::format("case {}: {}", index, error.what()));
      }
    });
    log_.say("\nThe sweep has {} case(s): --case 0 to {}.", sweep_.count(), sweep_.count() - 1);
    if (!errors.empty()) fail("{}", join(errors, "\nerror: "));
  }

  std::string run() {
    std::string summary;
    if (request_.case_index) {
      for_each_case([&](std::size_t index) { summary = run_one(index); });
      return summary;
    }
    if (request_.merge || request_.resume != Resume::no) read_inputs();
    if (request_.merge) {
      collect();
    } else if (!resuming_) {
      validate();
    }
    if (request_.record_index) {
      run_pending();
    } else {
      summary = run_and_compare();
    }
    std::vector<std::string> errors;
    for (const ComparedCase& one : comparison_.cases) {
      for (const std::string& error : one.errors) errors.push_back(one.folder + ": " + error);
    }
    on_first_rank(comm_, [&] {
      if (!errors.empty()) fail("{}", join(errors, "\nerror: "));
    });
    return summary;
  }

 private:
  /// Visits the chosen case, or all. Bad input ends it, with the case named.
  void for_each_case(const std::function<void(std::size_t)>& work) {
    for (std::size_t index = 0; index < sweep_.count(); ++index) {
      if (request_.case_index && std::cmp_not_equal(*request_.case_index, index)) continue;
      if (memo_) memo_->start_case(index);
      try {
        work(index);
      } catch (const InputError& error) {
        reject(sweep_.where, "case {} of the sweep ({}): {}", index, sweep_.label(index), error.what());
      }
    }
  }

  [[nodiscard]] RunRequest request_for(std::size_t index) const {
    RunRequest request = request_;
    request.folder = folder_of(request_) / case_folder(index);
    if (resuming_) request.resume = Resume::or_replace;
    for (const std::string& assignment : sweep_.overrides(index)) request.overrides.push_back(assignment);
    return request;
  }

  void announce(std::size_t index) {
    log_.say("\n== Case {} of 0 to {}: {}", index, sweep_.count() - 1, sweep_.label(index));
  }

  /// A probe whose unit changes from case to case is shown without one.
  void note_unit(const std::string& probe, const std::string& unit) {
    std::string& shown = comparison_.probe_units.emplace(probe, unit).first->second;
    if (shown != unit) shown.clear();
  }

  void note_units(const Job& job) {
    for (const ProbeSpec& probe : job.probes) note_unit(probe.name, probe.unit);
  }

  /// Checks a case with a Lagrangian on rank 0.
  void note_lagrangian(MPI_Comm comm, std::size_t index) {
    LagrangianOutline outline;
    on_first_rank(comm, [&] { outline = outline_lagrangian(request_for(index)); });
    for (const auto& [probe, unit] : outline.probe_units) note_unit(probe, unit);
  }

  void take_inputs(const FileWatch& watch) {
    on_first_rank(comm_, [&] { inputs_ = inputs_from(request_.deck, request_.overrides, watch.files); });
  }

  /// A sweep's summary is written once all its cases are valid, so one with these inputs spares that work.
  void read_inputs() {
    const FileWatch watch;
    for_each_case([&](std::size_t index) {
      if (sweep_.lagrangian) return note_lagrangian(comm_, index);
      note_units(read_job(comm_, request_.deck, request_for(index).overrides));
    });
    take_inputs(watch);
    if (request_.resume == Resume::no || request_.record_index) return;
    on_first_rank(comm_, [&] {
      const Json summary = Json::parse(summary_in(folder_of(request_)));
      if (inputs_.contradict(summary)) inputs_.refuse_to_resume(folder_of(request_));
      resuming_ = inputs_.stamped(summary);
    });
    resuming_ = any_over(comm_, resuming_);
  }

  [[nodiscard]] std::string stamped_summary(bool finished) const {
    const Json summary = Json::parse(summarise_comparison(comparison_, finished));
    inputs_.stamp(summary);
    return summary.text();
  }

  void validate() {
    log_.say("Checking {} case(s)", sweep_.count());
    const FileWatch watch;
    for_each_case([&](std::size_t index) {
      checkpoint::stop_if_asked(comm_);
      if (sweep_.lagrangian) return note_lagrangian(comm_, index);
      RunRequest request = request_for(index);
      request.silent = true;
      try {
        with_session(comm_, request, [&](Session& session) {
          if (request.record_index) require_record(session.job, *request.record_index);
          note_units(session.job);
        });
      } catch (const AnalysisError&) {
        return;  // It fails again when the case runs, and is reported there.
      }
    });
    take_inputs(watch);
  }

  /// Takes the summaries of the cases that have run. Any other case must have all its records stored.
  void collect() {
    std::vector<std::string> missing;
    for_each_case([&](std::size_t index) {
      const RunRequest request = request_for(index);
      on_first_rank(comm_, [&] {
        const FileWatch watch;
        std::optional<Job> job;
        if (sweep_.lagrangian) {
          note_lagrangian(MPI_COMM_SELF, index);
        } else {
          note_units(job.emplace(read_job(MPI_COMM_SELF, request.deck, request.overrides)));
        }
        const std::string inputs = inputs_from(request.deck, request.overrides, watch.files).hash;
        const fs::path file = request.folder / "summary.json";
        const std::string summary = fs::exists(file) ? read_file(file, limits::deck_bytes) : "";
        const CaseStamp stamp = stamp_of(summary);
        const bool sound = stamp.format == part_format && stamp.inputs == inputs && stamp.status == "ok";
        if (job && !sound && has_record_parts(request.folder))
          return require_record_parts(*job, request.folder, inputs);
        if (stamp.status != "ok" && stamp.status != "failed") return missing.push_back(std::to_string(index));
        require_same_origin(file, stamp.format, stamp.inputs, inputs);
        comparison_.cases[index].summary = summary;
      });
    });
    on_first_rank(comm_, [&] {
      if (missing.empty()) return;
      reject({}, "'{}' lacks the finished case(s) {} of {}; run each with --case N and the same -o",
             folder_of(request_).string(), join(missing, ", ", 50), sweep_.count());
    });
  }

  std::string run_one(std::size_t index) {
    announce(index);
    RunRequest request = request_for(index);
    request.annotate = [&](RunFiles& results) {
      const Json stamp = results.summary["sweep"];
      stamp["format"].set(part_format);
      stamp["case"].set(index);
      std::map<std::string, int> reused = memo_ ? memo_->reused() : std::map<std::string, int>();
      for (const char* kind : {"assembly", "modes", "factors"}) stamp["reused"][kind].set(reused[kind]);
      last_summary_ = results.summary;
    };
    return (sweep_.lagrangian ? run_lagrangian : run_case)(comm_, request);
  }

  /// Runs the cases that have no summary yet.
  void run_pending() {
    for_each_case([&](std::size_t index) {
      ComparedCase& one = comparison_.cases[index];
      if (any_over(comm_, !one.summary.empty())) return;
      checkpoint::stop_if_asked(comm_);
      last_summary_ = Json();
      try {
        one.summary = run_one(index);
      } catch (const AnalysisError& error) {
        one.errors.emplace_back(error.what());
        one.summary = last_summary_.text();
      }
    });
  }

  /// An earlier, longer sweep's cases would pass for this one's.
  void remove_further_cases() const {
    for (std::size_t index = sweep_.count();; ++index) {
      const fs::path folder = folder_of(request_) / case_folder(index);
      if (!fs::exists(folder / "summary.json")) return;
      if (stamp_of(read_file(folder / "summary.json", limits::deck_bytes)).format == 0) return;
      const OutputFolder emptied(folder);
      std::error_code ignored;  // a folder that holds other files stays
      fs::remove(folder / ".strutt", ignored);
      fs::remove(folder, ignored);
    }
  }

  std::string run_and_compare() {
    std::optional<OutputFolder> folder;
    on_first_rank(comm_, [&] {
      folder.emplace(folder_of(request_), resuming_ ? OutputFolder::Earlier::kept : OutputFolder::Earlier::removed);
      folder->replace("summary.json", stamped_summary(false));
      if (!request_.merge) remove_further_cases();
    });
    run_pending();
    std::string summary;
    on_first_rank(comm_, [&] {
      compare_cases(comparison_);
      print_comparison(log_, comparison_);
      write_comparison_table(folder.value(), comparison_);
      folder.value().replace("report.html", report_comparison(comparison_).page());
      summary = stamped_summary(true);
      folder.value().replace("summary.json", summary);
    });
    log_.say("\nThe comparison is {}", (folder_of(request_) / "report.html").string());
    broadcast(comm_, summary);
    return summary;
  }

  MPI_Comm comm_;
  const RunRequest& request_;
  const DeckSweep& sweep_;
  Log log_;
  Comparison comparison_;  ///< complete on rank 0
  std::optional<Memo> memo_;
  Inputs inputs_;          ///< of all cases, on rank 0
  bool resuming_ = false;  ///< a sweep with these inputs has begun in the folder
  Json last_summary_;      ///< outlives a case that fails
};

}  // namespace

std::string run_sweep(MPI_Comm comm, const RunRequest& request, const DeckSweep& sweep) {
  std::string summary;
  supervise(comm, [&] { summary = Sweeper(comm, request, sweep).run(); });
  return summary;
}

void check_sweep(MPI_Comm comm, const RunRequest& request, const DeckSweep& sweep) {
  supervise(comm, [&] { Sweeper(comm, request, sweep).check(); });
}

}  // namespace strutt
