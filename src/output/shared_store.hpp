#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "base/slice.hpp"
#include "formats/hdf5.hpp"

namespace strutt {

/// A dataset of which each rank has a slice. It refers to the values, and copies none.
struct SlicedDataset {
  /// With the shape {rows, width}, or a plain list where the width is 1.
  SlicedDataset(std::string name, const Slice<double>& slice);
  SlicedDataset(std::string name, const Slice<std::int64_t>& slice);
  /// With the shape {layers, rows, width}. There may be no layer.
  SlicedDataset(std::string name, const std::vector<Slice<double>>& slices, std::size_t rows, std::size_t width);

  std::string name;
  Hdf5File::Number number = Hdf5File::Number::real;
  Hdf5File::Shape shape;
  std::size_t first = 0;            ///< of this rank's rows
  std::size_t rows = 0;             ///< that this rank has
  std::vector<const void*> layers;  ///< one, unless the shape has three extents
};

/// Adds datasets to a file that rank 0 holds; `file` is null on the others. Rank 0 makes them and has the disk set
/// their space aside, and then all ranks fill them with parallel HDF5. Where they cannot all open the file, the values
/// pass through rank 0 a window at a time, and the result is false. A failure throws AnalysisError on every rank, and
/// leaves none of the datasets. Collective.
bool write_slices(MPI_Comm comm, Hdf5File* file, const std::vector<SlicedDataset>& datasets);

}  // namespace strutt
