#include "linalg/pencil.hpp"

#include <petscsys.h>

#include "base/error.hpp"

// PETSc does not declare the divide-and-conquer driver, which is several times faster. The last two arguments are the
// lengths of the strings.
extern "C" void dsygvd_(const PetscBLASInt* type, const char* job, const char* triangle, const PetscBLASInt* n,
                        double* a, const PetscBLASInt* lda, double* b, const PetscBLASInt* ldb, double* values,
                        double* work, const PetscBLASInt* work_size, PetscBLASInt* integers,
                        const PetscBLASInt* integers_size, PetscBLASInt* info, std::size_t, std::size_t);

namespace strutt {

Vector pencil_eigen(Block& a, Block b) {
  const auto n = static_cast<PetscBLASInt>(a.rows());
  Vector values(a.rows());
  if (n == 0) return values;
  const PetscBLASInt type = 1;
  const PetscBLASInt work_size = 1 + 70 * n + 2 * n * n;
  const PetscBLASInt integers_size = 3 + 5 * n;
  Vector work(work_size);
  std::vector<PetscBLASInt> integers(integers_size);
  PetscBLASInt info = 0;
  dsygvd_(&type, "V", "U", &n, a.data(), &n, b.data(), &n, values.data(), work.data(), &work_size, integers.data(),
          &integers_size, &info, 1, 1);
  if (info != 0) fail("a dense eigenproblem of order {} did not converge", n);
  return values;
}

}  // namespace strutt
