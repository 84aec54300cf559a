#pragma once

#include <exception>
#include <string>

#include "base/error.hpp"

namespace strutt {

/// A signal or the wall-time limit has stopped the run: exit status 4. It is no AnalysisError, so nothing goes on after
/// it.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Any error as data, with the exit status that it calls for.
struct Fault {
  static constexpr int bug = 1;
  static constexpr int bad_input = 2;
  static constexpr int failed = 3;
  static constexpr int interrupted = 4;

  int status = 0;
  std::string message;
};

Fault fault_of(const std::exception_ptr& error);
[[noreturn]] void throw_fault(const Fault& fault);

}  // namespace strutt
