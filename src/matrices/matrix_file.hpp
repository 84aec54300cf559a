#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace strutt {

/// A sparse real matrix as a list of entries, counted from 0. Both triangles of a symmetric matrix are listed.
struct SparseEntries {
  struct Entry {
    std::int64_t row;
    std::int64_t column;
    double value;
  };
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<Entry> entries;  ///< sorted by row, then column; each position once
};

/// Reads a Matrix Market (coordinate or array) or Harwell-Boeing file, recognised by its content. Throws InputError.
SparseEntries read_matrix(const std::filesystem::path& path, const Where& named_at = {});

/// As read_matrix, and refuses a matrix that is not square and symmetric or that has a negative diagonal entry.
SparseEntries read_symmetric_matrix(const std::filesystem::path& path, const Where& named_at = {});

/// As read_matrix, from the bytes of a file that messages call `file`.
SparseEntries parse_matrix(std::string bytes, const std::string& file);

/// `matrix` with the round-off between its triangles averaged away. Throws InputError as read_symmetric_matrix does.
SparseEntries require_symmetric(const SparseEntries& matrix, const std::string& file);

/// The start of a Matrix Market file in coordinate form. Where `symmetric`, the entries are those of the lower
/// triangle.
std::string matrix_market_header(std::int64_t rows, std::int64_t columns, std::size_t entries, bool symmetric,
                                 const std::string& comment);
/// Some entries of such a file, with every digit.
std::string matrix_market_lines(const std::vector<SparseEntries::Entry>& entries);

}  // namespace strutt
