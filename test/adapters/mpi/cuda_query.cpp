// Whether lanewise takes an MPI to be CUDA-aware. The one at hand is dressed as another release.
#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <cstdlib>

#undef OMPI_MAJOR_VERSION
#undef MPIX_CUDA_AWARE_SUPPORT
#undef MPIX_GPU_SUPPORT_CUDA

// NOLINTBEGIN(readability-identifier-naming): they are MPI's names.
#if defined(AS_MPICH_3)
#define MPIX_GPU_SUPPORT_CUDA 0
#define MPIX_Query_cuda_support() (std::abort(), 0)
#define MPIX_GPU_query_support(kind, answer) (*(answer) = 1, MPI_SUCCESS)
constexpr bool is_aware = true;
#else
#define MPIX_CUDA_AWARE_SUPPORT 1
#define MPIX_Query_cuda_support() 1
#if defined(AS_OPEN_MPI_5)
#define OMPI_MAJOR_VERSION 5
#else  // It answers for its build, even where the support is turned off.
#define OMPI_MAJOR_VERSION 4
#endif
constexpr bool is_aware = OMPI_MAJOR_VERSION == 5;
#endif
// NOLINTEND(readability-identifier-naming)

#include <lanewise/detail/mpi/communicator.hpp>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  MPI_Init(nullptr, nullptr);
  const bool found = lanewise::detail::mpi_communicator("test", MPI_COMM_WORLD).is_cuda_aware();
  MPI_Finalize();
  return found == is_aware ? 0 : 1;
}
