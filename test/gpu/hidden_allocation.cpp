// After the first, a sum allocates and frees nothing. The linker sends those calls through here.
#include <cstddef>
#include <lanewise/lanewise.hpp>

namespace {
int calls = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
decltype(cudaFree) __real_cudaFree;
decltype(cudaMalloc) __real_cudaMalloc;
cudaError_t __real_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);

cudaError_t __wrap_cudaFree(void* memory) {
  ++calls;
  return __real_cudaFree(memory);
}
cudaError_t __wrap_cudaMalloc(void** memory, std::size_t bytes) {
  ++calls;
  return __real_cudaMalloc(memory, bytes);
}
cudaError_t __wrap_cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags) {
  ++calls;
  return __real_cudaHostAlloc(memory, bytes, flags);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  const lanewise::device_array<int> ones(100000, 1);
  bool right = ones.reduce() == 100000;
  const int first_calls = calls;
  for (int call = 0; call < 100; ++call) {
    right = right && ones.reduce() == 100000;
  }
  return right && first_calls > 0 && calls == first_calls ? 0 : 1;
}
