// What lanewise mends or adapts in CCCL, for releases that the library was not built with.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reverse.h>

#include <cuda/version>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <vector>

namespace {

using numbers = std::vector<int>;

bool reverses_a_zip() {
  thrust::host_vector<int> ids{1, 2, 3};
  thrust::host_vector<int> ages{4, 5, 6};
  const auto rows = thrust::make_zip_iterator(ids.begin(), ages.begin());
  thrust::reverse(rows, rows + 3);
  return ids == numbers{3, 2, 1} && ages == numbers{6, 5, 4};
}

bool reverses_a_reversed_array() {
  lanewise::device_array<int> array{1, 2, 3};
  lanewise::device_array<int> copy(3);
  thrust::reverse(array.rbegin(), array.rend());
  thrust::copy(array.rbegin(), array.rend(), copy.begin());
  return copy.to_host() == numbers{1, 2, 3};
}

struct is_odd {
  LANEWISE_HOST_DEVICE bool operator()(int number) const { return number % 2 != 0; }
};

bool drop_ins_work() {
  lanewise::device_array<int> keys{3, -2, 1};
  lanewise::device_array<int> rows(3);
  const thrust::counting_iterator<int> zero(0);
  lanewise::fill(rows.begin(), rows.end(), 7.0);
  lanewise::copy_if(zero, zero + 3, keys.begin(), rows.begin(), is_odd{});
  lanewise::sort_by_key(keys.begin(), keys.end(), rows.begin());
  return rows.to_host() == numbers{2, 7, 0} &&
         lanewise::max_element(rows.begin(), rows.end()) == rows.begin() + 1 &&
         lanewise::transform_reduce(keys.begin(), keys.end(), is_odd{}, 0, cuda::std::plus<>()) ==
             2 &&
         lanewise::remove_if(keys.begin(), keys.end(), is_odd{}) == keys.begin() + 1;
}

#if CCCL_VERSION >= 3001000 && CCCL_VERSION < 3005000
struct full_pool {
  template <class Stream>
  void* allocate(Stream /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    throw cuda::cuda_error(static_cast<cuda::__cuda_error_t>(2), "out of memory");
  }

  template <class Stream>
  void deallocate(Stream /*stream*/, void* /*pointer*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/) {}
};

bool a_full_pool_is_out_of_memory() {
  lanewise::resource_adaptor adaptor(full_pool{});
  try {
    return lanewise::device_array<int>(1, {}, &adaptor).empty();
  } catch (const lanewise::out_of_memory&) {
    return true;
  }
}
#else
// Later releases need a driver to make that error, and an earlier one means the wrong headers.
bool a_full_pool_is_out_of_memory() { return CCCL_VERSION >= 3005000; }
#endif

}  // namespace

#if defined(LANEWISE_BACKEND_HOST) && defined(CUDART_VERSION)  // CCCL has found CUDA's headers.
const char* cudaGetErrorString(cudaError_t /*error*/) { return "out of memory"; }
#endif

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  return reverses_a_zip() && reverses_a_reversed_array() && drop_ins_work() &&
                 a_full_pool_is_out_of_memory()
             ? 0
             : 1;
}
