#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "signals/record.hpp"

/// The commands that need no model. Each returns what it has to say.
namespace strutt {

struct RecordQuery {
  std::filesystem::path file;
  RecordRequest request;
  std::filesystem::path second_file;  ///< of a pair; empty where it is `file`, or there is no pair
  std::optional<int> second_channel;
  std::vector<double> periods;
  double damping = 0.05;
  bool json = false;
};
std::string describe_record(const RecordQuery& query);

std::string describe_mesh(const std::filesystem::path& file, bool json);
/// Writes any mesh file in the native form.
std::string convert_mesh(const std::filesystem::path& file, const std::filesystem::path& target);

struct RayleighQuery {
  std::vector<double> frequencies;
  std::vector<double> periods;
  std::vector<std::string> ratios;
  std::vector<double> at;  ///< in the unit of the anchors
  bool json = false;
};
std::string describe_rayleigh(const RayleighQuery& query);

}  // namespace strutt
