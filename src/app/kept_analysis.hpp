#pragma once

#include "app/keeper.hpp"
#include "output/run_files.hpp"
#include "solvers/audit/finding.hpp"

namespace strutt {

/// Keeps a finished analysis of any kind as what it has added to the run's output. Make one before the analysis starts.
class KeptAnalysis {
 public:
  /// Rank 0 alone has the `files`.
  KeptAnalysis(MPI_Comm comm, Keeper& keeper, std::string name, RunFiles* files, Log& log,
               std::vector<Finding>& findings);

  /// Adds what an earlier run has kept, and says whether it could. Collective, as is the next.
  bool restore();
  void save();

 private:
  [[nodiscard]] checkpoint::Entry collect() const;

  MPI_Comm comm_;
  Keeper& keeper_;
  std::string name_;
  RunFiles* files_;
  Log& log_;
  std::vector<Finding>& findings_;
  // How much there was before the analysis.
  std::size_t body_;
  std::size_t headlines_;
  std::size_t warnings_;
  std::size_t earlier_findings_;
};

}  // namespace strutt
