// Containers that outlive `main`, and the CUDA runtime. CTest wants status 0 and no output.
#include <lanewise/lanewise.hpp>
#include <memory>
#include <utility>

namespace {

using ints = lanewise::device_array<int>;

// Made before the first CUDA call, and so destroyed after the runtime has shut down.
ints filled_later;
std::unique_ptr<ints> from_cuda_malloc;
lanewise::soa<int, double> table;

ints made_before_main(1000, 1);
ints moved_from(10, 2);
thread_local ints of_this_thread;

ints& function_static() {
  static ints array(1000, 3);
  return array;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  filled_later = std::move(moved_from);
  from_cuda_malloc =
      std::make_unique<ints>(1000, 4, lanewise::stream_ref(), lanewise::cuda_malloc_resource());
  table.resize(1000);
  of_this_thread.copy_from(function_static());
  const bool is_right = filled_later.reduce() + from_cuda_malloc->reduce() +
                            made_before_main.reduce() + of_this_thread.reduce() ==
                        8020;
  table.reverse_in_place();  // Still running, perhaps.
#if defined(WITH_DEVICE_RESET)
  cudaDeviceReset();
#endif
  return is_right ? 0 : 1;
}
