#include "app/shake.hpp"

#include <algorithm>
#include <map>

#include "app/ritz_search.hpp"

namespace strutt {
namespace {

using Method = TransientAnalysis::Method;
using Indices = std::vector<std::size_t>;

/// How shakings are integrated.
struct Engine {
  const Shaker* shaker;
  const Reduction* reduction;
  bool split;  ///< each rank runs shakings of its own; otherwise all run each together
};

class Campaign {
 public:
  Campaign(Shaker& shaker, std::filesystem::path folder, const AnalysisOutput* output)
      : shaker_(shaker),
        session_(shaker.session),
        options_(shaker.options),
        folder_(std::move(folder)),
        output_(output) {
    for (std::size_t i = 0; i < options_.shakings.size(); ++i) {
      if (options_.shakings[i].failure.empty()) all_.push_back(i);
    }
    std::ranges::stable_sort(all_, std::greater(), [&](std::size_t i) { return options_.shakings[i].steps; });
  }

  Outcome run() {
    if (options_.method == Method::modal) {
      const auto reduction =
          reduce_to_modes(shaker_.state.cache, shaker_.state.damping(), shaker_.loading, options_.modes);
      return finished(in_basis(*reduction), pass(in_basis(*reduction), all_, 1, true));
    }
    if (options_.method == Method::ritz) {
      const auto in_ritz_basis = [&](const Reduction& reduction, const Indices& indices, bool writes) {
        return pass(writes ? in_basis(reduction) : Engine{&shaker_, &reduction, true}, indices, 1, writes);
      };
      if (std::optional<RitzRun> run = search_ritz_basis(shaker_, all_, in_ritz_basis))
        return finished(in_basis(*run->reduction), std::move(run->outcome));
    }
    session_.release_factors();
    const int ranks = size_of(session_.comm);
    const bool split = options_.suite && session_.whole && options_.split_records.value_or(std::ssize(all_) >= ranks);
    if (!split) return finished({&shaker_, nullptr, false}, pass({&shaker_, nullptr, false}, all_, 1, true));

    std::unique_ptr<Session> alone;
    TransientAnalysis whole_options;
    std::unique_ptr<Shaker> own;
    together(session_.comm, [&] {
      alone = std::make_unique<Session>(*session_.whole, MPI_COMM_SELF, session_.log);
      const Analysis& analysis = alone->job.analyses[&shaker_.analysis - session_.job.analyses.data()];
      whole_options = std::get<TransientAnalysis>(analysis.options);
      whole_options.shakings = options_.shakings;
      own = std::make_unique<Shaker>(*alone, analysis, whole_options);
      own->state.damping();
      alone->release_factors();
    });
    return finished({own.get(), nullptr, true}, pass({own.get(), nullptr, true}, all_, 1, true));
  }

 private:
  /// Fields need every rank's rows of the basis, so with them all ranks take the same small steps.
  [[nodiscard]] Engine in_basis(const Reduction& reduction) const {
    return {&shaker_, &reduction, !shaker_.watches_fields()};
  }

  /// Richardson's estimate, for a scheme of the second order or, with gamma above ½ in Newmark's, of the first.
  Outcome finished(const Engine& engine, Outcome outcome) {
    if (!options_.step_error) return outcome;
    const Outcome finer = pass(engine, all_, 2, false);
    const double gain = options_.integrator.alpha == 0 && options_.integrator.gamma != 0.5 ? 2 : 4.0 / 3;
    for (const std::size_t i : all_) {
      TransientResult& result = outcome.results[i];
      for (std::size_t p = 0; p < result.probes.size() && finer.results[i].failure.empty(); ++p) {
        const double peak = finer.results[i].probes[p].peak;
        result.step_errors.push_back(peak > 0 ? gain * std::abs(result.probes[p].peak - peak) / peak : 0);
      }
    }
    return outcome;
  }

  /// The longest goes first, to the rank with the fewest steps so far.
  [[nodiscard]] std::vector<Indices> shares_of(const Indices& indices) const {
    std::vector<Indices> shares(size_of(session_.comm));
    std::vector<long> steps(shares.size());
    for (const std::size_t i : indices) {
      const auto rank = std::ranges::min_element(steps) - steps.begin();
      shares[rank].push_back(i);
      steps[rank] += options_.shakings[i].steps;
    }
    return shares;
  }

  /// Integrates these shakings with `parts` steps to each of theirs.
  Outcome pass(const Engine& engine, const Indices& indices, int parts, bool writes) {
    const MPI_Comm comm = session_.comm;
    Outcome outcome;
    outcome.results.resize(options_.shakings.size());
    for (std::size_t i = 0; i < outcome.results.size(); ++i) outcome.results[i].failure = options_.shakings[i].failure;
    if (engine.reduction != nullptr) {
      outcome.method = options_.method == Method::modal ? "modal" : "ritz";
      outcome.basis_size = engine.reduction->basis.columns();
    }
    if (!engine.split) {
      run_share(engine, indices, parts, writes, outcome);
      return outcome;
    }
    const std::vector<Indices> shares = shares_of(indices);
    together(comm, [&] { run_share(engine, shares[rank_of(comm)], parts, writes, outcome); });
    for (int rank = 0; rank < std::ssize(shares); ++rank) {
      for (const std::size_t i : shares[rank]) {
        std::string bytes = encode(outcome.results[i]);
        broadcast(comm, bytes, rank);
        outcome.results[i] = decode(bytes);
      }
    }
    outcome.envelopes.widen_over(comm);
    return outcome;
  }

  void run_share(const Engine& engine, const Indices& indices, int parts, bool writes, Outcome& outcome) {
    std::map<double, Indices> by_step;
    for (const std::size_t i : indices) by_step[options_.shakings[i].dt].push_back(i);
    for (const auto& [dt, group] : by_step) run_group(engine, group, dt / parts, parts, writes, outcome);
  }

  void run_group(const Engine& engine, const Indices& group, double dt, int parts, bool writes, Outcome& outcome) {
    const Shaker& shaker = *engine.shaker;
    const Reduction* reduction = engine.reduction;
    const MPI_Comm team = engine.split ? MPI_COMM_SELF : session_.comm;
    const AnalysisOutput* single_run = options_.suite ? nullptr : output_;
    std::map<std::size_t, std::unique_ptr<Follower>> followers;
    const auto open = [&](std::size_t k) {
      const Shaking& shaking = options_.shakings[group[k]];
      Case what{reduction != nullptr ? &reduction->loading : &shaker.loading, shaker.drives(shaking),
                parts * shaking.steps};
      Follower& follower = *(followers[k] = std::make_unique<Follower>(shaker, what.drives, reduction));
      what.observer = &follower;
      if (writes)
        on_first_rank(team,
                      [&] { follower.write_history(options_.suite ? folder_ / shaking.name : folder_, single_run); });
      if (writes && shaker.watches_fields()) follower.watch_fields(single_run);
      return what;
    };
    const auto close = [&](std::size_t k, TransientResult result) {
      const std::unique_ptr<Follower> follower = std::move(followers[k]);
      const Envelopes envelopes = follower->gather_envelopes();
      if (result.failure.empty() || !options_.suite) outcome.envelopes.widen(envelopes);
      together(team, [&] { outcome.traces = follower->close(); });
      result.basis_error = follower->basis_error();
      outcome.results[group[k]] = std::move(result);
    };
    Batch batch{group.size(), 0, open, close};
    for (const std::size_t i : group) batch.total_steps += parts * options_.shakings[i].steps;
    const Equations equations = reduction != nullptr ? full_equations(reduction->system, reduction->damping, dt)
                                                     : full_equations(shaker.state.system, shaker.state.damping(), dt);
    session_.log.start_task(options_.suite ? fmt::format("{}, records at {:g} s", shaker.analysis.name, dt)
                                           : shaker.analysis.name);
    const StepCosts costs =
        options_.method == Method::modal
            ? integrate_exactly(equations, dt, batch, session_.log)
            : integrate(equations, {options_.integrator, dt, options_.iteration}, batch, session_.log);
    outcome.costs = {costs.solver, outcome.costs.stepping_seconds + costs.stepping_seconds,
                     outcome.costs.solve_seconds + costs.solve_seconds};
  }

  Shaker& shaker_;
  Session& session_;
  const TransientAnalysis& options_;
  std::filesystem::path folder_;
  const AnalysisOutput* output_;
  Indices all_;  ///< whose files could be read, the longest first
};

}  // namespace

Outcome shake(Shaker& shaker, const std::filesystem::path& folder, const AnalysisOutput* output) {
  return Campaign(shaker, folder, output).run();
}

}  // namespace strutt
