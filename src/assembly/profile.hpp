#pragma once

#include "linalg/partition.hpp"
#include "model/job.hpp"

namespace strutt {

/// The counts that a run's cost follows from. Entries are those of full blocks between coupled nodes.
struct Profile {
  double nodes = 0;
  double equations = 0;
  double element_entries = 0;  ///< of all element matrices
  double continuum_share = 0;  ///< of those, in solid and plane elements
  double stiffness_entries = 0;
  double mass_entries = 0;
  FactorSize factor;
  double interface = 0;  ///< equations, on the given number of ranks
};

/// Of a whole job, with no matrix made. Without `factors`, the last two stay zero, which saves most of the work.
Profile profile_of(const Job& job, int ranks, bool factors);

}  // namespace strutt
