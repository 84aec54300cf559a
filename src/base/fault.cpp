#include "base/fault.hpp"

#include <filesystem>
#include <new>

namespace strutt {

Fault fault_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& caught) {
    return {Fault::bad_input, caught.what()};
  } catch (const AnalysisError& caught) {
    return {Fault::failed, caught.what()};
  } catch (const Interrupted& caught) {
    return {Fault::interrupted, caught.what()};
  } catch (const std::filesystem::filesystem_error& caught) {
    return {Fault::failed, fmt::format("cannot use '{}': {}", caught.path1().string(), caught.code().message())};
  } catch (const std::bad_alloc&) {
    return {Fault::failed, "out of memory; spread the job over more machines or make the model smaller"};
  } catch (const std::exception& caught) {
    return {Fault::bug, caught.what()};
  } catch (...) {
    return {Fault::bug, "an error of unknown type"};
  }
}

void throw_fault(const Fault& fault) {
  if (fault.status == Fault::bad_input) throw InputError({}, fault.message);
  if (fault.status == Fault::failed) throw AnalysisError(fault.message);
  if (fault.status == Fault::interrupted) throw Interrupted(fault.message);
  throw std::logic_error(fault.message);
}

}  // namespace strutt
