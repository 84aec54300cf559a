#pragma once

#include "assembly/excitations.hpp"
#include "output/element_output.hpp"
#include "output/history_writer.hpp"
#include "solvers/transient/envelopes.hpp"

namespace strutt {

/// What the ledger's sinks are called in reports.
inline constexpr std::array<const char*, sink_names.size()> sink_titles{"αM",    "βK",      "Dashpots",       "Caughey",
                                                                        "Modal", "Uniform", "Nonlinear links"};

/// "Newmark, β = 0.25, γ = 0.5".
std::string scheme_text(const Integrator& integrator);

void summarise_transient(const AnalysisOutput& output, const Shaking& shaking, const std::vector<NonlinearLink>& links,
                         const TransientResult& result);

void print_transient(Log& log, const AnalysisOutput& output, const TransientResult& result);

/// The input motion, the probes, the links' loops and the ledger.
void report_transient(const AnalysisOutput& output, const std::vector<NonlinearLink>& links,
                      const TransientResult& result, const HistoryTraces& traces);

/// The envelopes are at this rank's rows of what is watched.
void write_envelopes(const FieldOutput& output, const Watch& watch, const Envelopes& envelopes);

}  // namespace strutt
