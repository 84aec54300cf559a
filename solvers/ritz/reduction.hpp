#pragma once

#include <map>

#include "linalg/columns.hpp"
#include "solvers/transient/transient.hpp"

namespace strutt {

/// A basis vector of unit strain energy whose mass is below this share of the largest has none.
inline constexpr double massless_share = 1e-14;

/// Vectors Φ = V·Q that make M and K diagonal. Their product is never formed.
struct Basis {
  std::shared_ptr<const Columns> vectors;  ///< this rank's rows of V, in the leading columns
  Block rotation;                          ///< Q
  Vector masses;                           ///< the diagonal of ΦᵀMΦ
  Vector stiffnesses;                      ///< and that of ΦᵀKΦ

  [[nodiscard]] std::size_t rows() const { return vectors->rows(); }
  [[nodiscard]] std::size_t columns() const { return masses.size(); }
};

/// y += factor·Φ·q.
void add_product(std::span<double> y, double factor, const Basis& basis, std::span<const double> q);
/// Φᵀx. Collective.
Vector inner_products(MPI_Comm comm, const Basis& basis, std::span<const double> x);

/// A system in a basis, u = Φ·q. It is small and whole on every rank, and any solver takes it as it takes the full one.
struct Reduction {
  Basis basis;
  DynamicSystem system;
  Damping damping;
  Loading loading;  ///< with the offsets of the probes, but not of the fields
  /// For each pattern, the static displacement that the basis lacks; none where nothing is corrected.
  std::vector<Vector> corrections;
  /// The equations are linear and their damping is diagonal too, so that each stands alone.
  bool uncoupled = false;
};

/// Galerkin's projection on bases whose V grows from one to the next. The products with V are kept, so each of its
/// columns is read once. The arguments must outlive it. Collective, as are the functions below.
class Projector {
 public:
  Projector(const DynamicSystem& system, const Damping& damping, const Loading& loading);

  std::unique_ptr<Reduction> reduce(Basis basis);

  /// Φᵀ·forces, for the basis of the last reduction. The forces must outlive this, and not change.
  Block operator()(const Block& forces);

 private:
  Matrix operator()(const Matrix& matrix);
  Vector operator()(const Vector& force);
  Row operator()(const Row& row);
  Probe operator()(const Probe& probe);
  DynamicSystem reduced_system();
  /// Extends the products with V that are kept under `key` by those that `more` gives for a range of its columns.
  const Block& products(const void* key, const std::function<Block(std::size_t first, std::size_t end)>& more);
  [[nodiscard]] Block turned(const Block& products) const;

  const DynamicSystem& system_;
  const Damping& damping_;
  const Loading& loading_;
  Block start_forces_;  ///< M and K times the initial displacement and velocity; empty for a start at rest
  std::map<const void*, Block> products_;
  Basis basis_;
  Layout layout_;
  std::map<const void*, Matrix> matrices_;  ///< in this basis
};

/// A row with a weight on every equation.
Row dense_row(std::span<const double> weights);

/// The lowest modes, with a static correction for all the others where K can be inverted. Throws AnalysisError where
/// the modes cannot hold the initial values.
std::unique_ptr<Reduction> reduce_to_modes(SystemCache& cache, const Damping& damping, const Loading& loading,
                                           std::size_t count);

}  // namespace strutt
