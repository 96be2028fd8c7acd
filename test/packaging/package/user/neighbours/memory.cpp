// RMM's and CCCL's pools under lanewise's containers, and lanewise's views of their buffers.
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/memory_pool>
#include <cuda/stream>
#include <lanewise/lanewise.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/mr/cuda_memory_resource.hpp>
#include <rmm/mr/pool_memory_resource.hpp>
#include <vector>

#include "../attempt.hpp"

bool drop_ins_work();

namespace {

using numbers = std::vector<int>;
constexpr std::size_t pool_bytes = 64 << 20;

bool serves_containers(lanewise::memory_resource&& pool, cuda::stream_ref stream) {
  lanewise::device_array<int> array({3, 1, 2}, stream, &pool);
  array.append(array);
  array.sort_by(array);
  try {
    array.resize(std::size_t{1} << 38);
    return false;
  } catch (const lanewise::out_of_memory&) {
    return array.to_host() == numbers{1, 1, 2, 2, 3, 3};
  }
}

template <class Buffer>
bool is_viewed_on_its_stream(Buffer&& buffer) {
  const lanewise::device_span view(buffer);
  view.copy_from(lanewise::device_array<int>{1, 2, 3});
  lanewise::column_set(view).reverse_in_place();
  return view.stream().get() == buffer.stream().get() && view.data() == buffer.data() &&
         lanewise::device_span(std::as_const(buffer)).to_host() == numbers{3, 2, 1};
}

}  // namespace

int main() {
  return attempt([] {
    lanewise::stream_ref().synchronize();  // Without a GPU, this is what throws.
    const cuda::stream stream(cuda::devices[0]);
    cuda::device_memory_pool of_cccl(cuda::devices[0]);
    rmm::mr::pool_memory_resource of_rmm(rmm::mr::cuda_memory_resource{}, 0, pool_bytes);
    return serves_containers(lanewise::resource_adaptor(of_cccl), stream) &&
           serves_containers(lanewise::resource_adaptor(of_cccl.as_ref()), stream) &&
           of_cccl.attribute(cuda::memory_pool_attributes::used_mem_high) > 0 &&
           serves_containers(lanewise::resource_adaptor(of_rmm), stream) &&
           of_rmm.pool_size() > 0 &&
           is_viewed_on_its_stream(rmm::device_uvector<int>(3, stream, of_rmm)) &&
           is_viewed_on_its_stream(
               cuda::device_buffer<int>(stream, of_cccl.as_ref(), 3, cuda::no_init)) &&
           drop_ins_work();
  });
}
