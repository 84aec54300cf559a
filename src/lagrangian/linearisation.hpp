#pragma once

#include "lagrangian/equilibrium.hpp"
#include "solvers/complex_modal/quadratic.hpp"

namespace strutt::lagrangian {

enum class Stability : std::uint8_t {
  asymptotic,  ///< every small motion dies away
  marginal,    ///< some oscillate for ever
  neutral,     ///< some meet no stiffness, so the linear terms do not decide
  unstable
};

/// M·ẍ + C·ẋ + K·x = 0 about an equilibrium, in the independent coordinates.
class Linearisation {
 public:
  /// Throws AnalysisError.
  Linearisation(const Model& model, const State& about);
  Linearisation(const Linearisation&) = delete;
  Linearisation& operator=(const Linearisation&) = delete;

  /// Symmetric, with a positive K and no negative damping: what a supported mesh is.
  [[nodiscard]] bool is_passive() const { return symmetric && eigenvalues[0] > 0 && !self_excited; }

  Unforced unforced;
  Dynamics dynamics;  ///< at the equilibrium
  Freedom freedom;
  Block mass;
  Block damping;
  Block stiffness;
  bool symmetric = true;  ///< no gyroscopic or follower forces
  bool self_excited = false;
  std::string kink;    ///< a variable in which a force has no one slope here; empty for none
  Vector eigenvalues;  ///< ω² of M and the symmetric part of K, ascending; exactly 0 without stiffness
  /// The roots other than zero, one of each conjugate pair, by ascending size. Their vectors have unit mass.
  std::vector<Root> roots;
  Stability stability = Stability::asymptotic;
  double growth_rate = 0;  ///< the largest real part of a root

 private:
  void find_roots();
  void find_kink();
};

}  // namespace strutt::lagrangian
