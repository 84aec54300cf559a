#pragma once

#include <mpi.h>

#include "model/job.hpp"

namespace strutt {

/// Whether some suite of a whole job asks that each rank run records of its own, or leaves that open and fits on each.
/// Collective.
bool may_split_records(const Job& job, MPI_Comm comm);

}  // namespace strutt
