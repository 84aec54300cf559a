#pragma once

#include "lagrangian/dynamics.hpp"

namespace strutt::lagrangian {

struct Verdict {
  bool holds = false;
  bool proved = false;  ///< by algebra; otherwise the verdict rests on samples
  bool for_any_parameters = false;
  double residual = 0;  ///< the largest among the samples, over the size of its terms
  std::size_t samples = 0;
  std::string counterexample{};

  [[nodiscard]] const char* method() const { return proved ? "symbolic" : "numerical"; }
};

/// Decides whether expressions of a model's state vanish. Its samples are the same in every run.
class Judge {
 public:
  /// The parameters of a `family` vary from sample to sample, and stay symbols in a proof.
  explicit Judge(const Model& model, std::vector<Variable> family = {});

  /// A sample that is not zero refutes; otherwise a proof is tried. Throws AnalysisError where neither decides.
  Verdict vanishes(const Exprs& expressions);
  /// The finite values at the samples that are more than round-off.
  Vector values_of(const Expr& e);

  /// Throws InputError where ∂²L/∂q̇² is singular at every sample.
  void require_inertia();

 private:
  Dynamics dynamics_;
  std::vector<Variable> family_;
  std::vector<Vector> samples_;  ///< by slot
};

}  // namespace strutt::lagrangian
