// sources: src/base/*.cpp src/lagrangian/algebra/*.cpp
// libraries: -lginac -lcln
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "lagrangian/algebra/scope.hpp"
#include "lagrangian/algebra/tape.hpp"

using strutt::lagrangian::Expr;

/// CLN loses 26 bytes once in a process, however many inputs follow.
extern "C" const char* __lsan_default_suppressions() { return "leak:libcln.so"; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace algebra = strutt::lagrangian;
  algebra::Scope scope;
  const algebra::Variable x = scope.add_variable("x", algebra::of_position, {});
  const algebra::Variable y = scope.add_variable("y", algebra::of_velocity, {});
  scope.add_parameter("k", {"3/2", {}, "k"});
  scope.add_definition("d", {"x - k*y", {}, "d"});
  scope.resolve_all();
  try {
    const Expr e = scope.parse({std::string(data, data + size), {}, "fuzz"}, algebra::of_state).expr;
    const Expr slope = derivative(e, x.symbol);
    scope.text(simplified(scope.with_values(slope))).clear();
    std::vector<double> values = scope.values();
    values[x.slot] = 0.37;
    values[y.slot] = 1.21;
    // Simplifying must not change a value by more than its round-off.
    algebra::Tape tape({e, simplified(e)}, scope.slots());
    const std::vector<double> both = tape(values);
    const std::vector<double> sizes = tape.magnitudes();
    if (switches_of(e, false).empty() && std::isfinite(both[0] - both[1]) &&
        std::abs(both[0] - both[1]) > 1e-6 * (sizes[0] + sizes[1]))
      std::abort();
  } catch (const strutt::InputError&) {
    return 0;
  } catch (const algebra::AlgebraError&) {
    return 0;
  }
  return 0;
}
