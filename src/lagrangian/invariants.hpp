#pragma once

#include "lagrangian/judge.hpp"

namespace strutt::lagrangian {

struct Candidate {
  std::string name;
  Expr expression;
};

struct Invariants {
  std::vector<Candidate> candidates;
};

struct Finding {
  Candidate candidate;
  Verdict conserved;
  Expr rate;                 ///< df/dt along the motion
  Expr poisson_bracket;      ///< {f, E}
  Expr dissipative_bracket;  ///< [f, R]
};

struct Pairing {
  std::string first;
  std::string second;
  Expr bracket;
  Verdict commute;
};

struct InvariantsResult {
  std::vector<Finding> findings;
  Finding energy;
  std::vector<Pairing> pairs;  ///< of the conserved candidates
};

InvariantsResult find_invariants(const Model& model, const Invariants& options);

/// A coordinate that L does not depend on.
struct Cyclic {
  std::size_t coordinate = 0;
  Verdict conserved;
  Expr rate;                    ///< of its momentum
  std::optional<double> decay;  ///< γ, where that rate is −γ times the momentum
  Verdict decays{};
};

/// Leaves out a coordinate for which neither a proof nor samples can be had.
std::vector<Cyclic> find_cyclic(const Model& model, Judge& judge);

}  // namespace strutt::lagrangian
