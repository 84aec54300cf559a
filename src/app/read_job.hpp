#pragma once

#include <mpi.h>

#include "deck/deck.hpp"

namespace strutt {

/// The whole job of a deck, on every rank. Each rank reads one slice of a native mesh and gets the others by message.
/// An InputError reaches all ranks. Collective.
Job read_job(MPI_Comm comm, deck::Node deck);
Job read_job(MPI_Comm comm, const std::filesystem::path& deck, const std::vector<std::string>& overrides);

}  // namespace strutt
