#pragma once

#include <memory>

#include "linalg/columns.hpp"
#include "linalg/solver.hpp"
#include "system/system.hpp"

namespace strutt {

/// A block Krylov space of A⁻¹M, with A = K + shift·M. Its vectors V are only nearly orthonormal in A, but VᵀAV and
/// VᵀMV are kept exactly, so a new block costs one solve and little more than one pass over V. Collective throughout.
class KrylovSpace {
 public:
  KrylovSpace(const DynamicSystem& system, Solver& inverse, double shift)
      : system_(system), inverse_(inverse), shift_(shift), vectors_(std::make_shared<Columns>(system.size())) {}

  [[nodiscard]] std::size_t size() const { return vectors_->size(); }
  [[nodiscard]] std::shared_ptr<const Columns> vectors() const { return vectors_; }
  /// The block that the next is made from. It is empty where the space holds nothing more.
  [[nodiscard]] const Block& front() const { return front_; }

  /// Adds what is new in the candidates, which then takes part in the recurrence.
  void include(Block candidates);
  /// Adds the next block.
  void advance(bool roughly = false);

  /// A·x.
  [[nodiscard]] Block energy_product(const Block& x) const;

  /// The Ritz pairs in the leading `count` vectors: the masses μ = 1/(ω² + shift), ascending, and coordinates of unit
  /// energy in A. They are the same on every rank to the last bit.
  [[nodiscard]] std::pair<Vector, Block> ritz_pairs(std::size_t count) const;
  /// The energy norm of A⁻¹M·x/μ − x for such a pair, where one block has been added after its vectors.
  [[nodiscard]] double residual(double mass, std::span<const double> coordinates) const;

 private:
  /// Returns what was added, made more nearly orthogonal to the rest. `sizes` are the energies that x first had.
  Block add(Block x, Vector sizes);
  /// Among themselves, dropping those with nothing left of `sizes`, which are scaled along. False where so much has
  /// cancelled that the images are no longer exact.
  bool orthonormalise(Block& x, Block& images, Vector& sizes) const;
  [[nodiscard]] Block amounts_to_remove(const Block& overlaps, const Block& own) const;

  const DynamicSystem& system_;
  Solver& inverse_;
  double shift_;
  std::shared_ptr<Columns> vectors_;
  std::vector<Vector> energies_;  ///< the upper triangle of VᵀAV, by columns
  std::vector<Vector> masses_;    ///< and that of VᵀMV
  Block front_;
  Block behind_;  ///< the front before
};

}  // namespace strutt
