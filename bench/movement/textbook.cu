// The techniques that textbooks teach, each beside lanewise. docs/coalescing.md reads the figures.
#include <thrust/equal.h>
#include <thrust/iterator/transform_iterator.h>

#include <cuda/cmath>

#include "support/sums.hpp"
#include "support/tables.hpp"

namespace bench {
namespace {

constexpr unsigned threads = 256;

/// The most that a 1D texture holds on every card. Each array is 512 MiB.
constexpr unsigned count = 1 << 27;
constexpr std::size_t array_bytes = std::size_t{count} * sizeof(int);

__device__ unsigned own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Launches `kernel` with `thread_count` threads, a multiple of a block's.
template <class... Parameters, class... Arguments>
contender baseline(const char* name, const checker& check, void (*kernel)(Parameters...),
                   unsigned thread_count, Arguments... arguments) {
  return yardstick(
      {name, [=] { kernel<<<thread_count / threads, threads>>>(arguments...); }, check});
}

__global__ void reverse_directly(int* to, const int* from) {
  to[own_index()] = from[count - 1 - own_index()];
}

__global__ void reverse_through_shared(int* to, const int* from) {
  __shared__ int tile[threads];
  tile[threads - 1 - threadIdx.x] = from[own_index()];
  __syncthreads();
  to[(gridDim.x - 1 - blockIdx.x) * threads + threadIdx.x] = tile[threadIdx.x];
}

__global__ void reverse_through_texture(int* to, cudaTextureObject_t from) {
  to[own_index()] = tex1Dfetch<int>(from, static_cast<int>(count - 1 - own_index()));
}

__global__ void reverse_in_twos(int2* to, const int2* from) {
  const int2 pair = from[count / 2 - 1 - own_index()];
  to[own_index()] = {pair.y, pair.x};
}

__global__ void swap_ends(int* numbers) {
  cuda::std::swap(numbers[own_index()], numbers[count - 1 - own_index()]);
}

contender texture_baseline(const checker& check, int* to, int* from) {
  cudaResourceDesc memory{};
  memory.resType = cudaResourceTypeLinear;
  memory.res.linear.devPtr = from;
  memory.res.linear.desc = cudaCreateChannelDesc<int>();
  memory.res.linear.sizeInBytes = array_bytes;
  const cudaTextureDesc plain_reads{};
  cudaTextureObject_t texture = 0;
  require(cudaCreateTextureObject(&texture, &memory, &plain_reads, nullptr));
  contender entrant = baseline("texture", check, reverse_through_texture, count, to, texture);
  const std::shared_ptr<void> owner(nullptr,
                                    [=](void* /*none*/) { cudaDestroyTextureObject(texture); });
  entrant.prepare = [owner] {};
  return entrant;
}

/// Textures and `int2` cannot start at any element, so they have only the aligned case.
trial reverse_trial(std::size_t offset) {
  const auto to = span_at<int>(arena(1, offset * sizeof(int)), count);
  const auto from = span_at<int>(arena(0, offset * sizeof(int)), count);
  const checker check = reverses(arena(1, offset * sizeof(int)), arena(0, offset * sizeof(int)),
                                 {sizeof(int), count});
  trial job{2 * array_bytes,
            {"lanewise", [=] { to.reverse_from(from); }, check},
            {plain_copy(array_bytes, 0),
             baseline("direct", check, reverse_directly, count, to.data(), from.data()),
             baseline("shared", check, reverse_through_shared, count, to.data(), from.data())}};
  if (offset == 0) {
    job.others.push_back(texture_baseline(check, to.data(), from.data()));
    job.others.push_back(baseline("int2", check, reverse_in_twos, count / 2,
                                  reinterpret_cast<int2*>(to.data()),
                                  reinterpret_cast<int2*>(from.data())));
  }
  return job;
}

trial swap_trial(std::size_t offset) {
  std::byte* const address = arena(1, offset * sizeof(int));
  const auto numbers = span_at<int>(address, count);
  const checker check = reverses(address, address, {sizeof(int), count});
  return {
      2 * array_bytes,
      {"lanewise", [=] { numbers.reverse_in_place(); }, check},
      {plain_copy(array_bytes, 0), baseline("swap", check, swap_ends, count / 2, numbers.data())}};
}

constexpr unsigned elements_each = 8;

/// A thread's elements lie `ElementStep` apart, and neighbouring threads start `ThreadStep` apart.
template <unsigned ElementStep, unsigned ThreadStep>
__global__ void copy_several(int* __restrict__ to, const int* __restrict__ from) {
  const unsigned first = blockIdx.x * threads * elements_each + threadIdx.x * ThreadStep;
  for (unsigned i = 0; i < elements_each; ++i) {
    to[first + i * ElementStep] = from[first + i * ElementStep];
  }
}

trial plain_copy_trial() {
  const auto to = span_at<int>(arena(1), count);
  const auto from = span_at<int>(arena(0), count);
  const checker check =
      turns({{arena(0), {sizeof(int), count}}}, {{arena(1), {sizeof(int), count}}});
  constexpr unsigned thread_count = count / elements_each;
  return {2 * array_bytes,
          {"lanewise", [=] { to.copy_from(from); }, check},
          {plain_copy(array_bytes, 0),
           baseline("neighbours", check, copy_several<1, elements_each>, thread_count, to.data(),
                    from.data()),
           baseline("block-apart", check, copy_several<threads, 1>, thread_count, to.data(),
                    from.data())}};
}

struct two_floats {
  float a;
  float b;
};

struct add_pair {
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
  __host__ __device__ float operator()(two_floats pair) const { return pair.a + pair.b; }
};

struct random_pair {
  __host__ __device__ two_floats operator()(std::size_t i) const {
    return {random_number<float>{}(2 * i), random_number<float>{}(2 * i + 1)};
  }
};

__global__ void add_arrays(float* sum, const float* a, const float* b) {
  sum[own_index()] = a[own_index()] + b[own_index()];
}

__global__ void add_members(float* sum, const two_floats* pairs) {
  sum[own_index()] = pairs[own_index()].a + pairs[own_index()].b;
}

trial add_trial() {
  const auto pairs = span_at<two_floats>(arena(3), count);
  const auto a = span_at<float>(arena(2), count);
  const auto b = span_at<float>(arena(2, array_bytes), count);
  const auto sum = span_at<float>(arena(1), count);
  const checker check = [=](const std::function<void()>& run) {
    thrust::tabulate(thrust::device, pairs.begin(), pairs.end(), random_pair{});
    pairs.deinterleave_into(a, b);
    poison(arena(1), array_bytes);
    run();
    return thrust::equal(thrust::device, sum.begin(), sum.end(),
                         thrust::make_transform_iterator(pairs.data(), add_pair{}));
  };
  return {3 * array_bytes,
          {"lanewise", [=] { sum.transform_from(add_pair{}, a, b); }, check},
          {plain_copy(3 * array_bytes / 2, 0),
           yardstick({"lanewise-pairs", [=] { sum.transform_from(add_pair{}, pairs); }, check}),
           baseline("arrays", check, add_arrays, count, sum.data(), a.data(), b.data()),
           baseline("pairs", check, add_members, count, sum.data(), pairs.data())}};
}

__global__ void refresh_member(two_floats* pairs, const float* a) {
  pairs[own_index()].a = a[own_index()];
}

trial member_trial() {
  const auto pairs = span_at<two_floats>(arena(3), count);
  const auto a = span_at<float>(arena(2), count);
  const checker check = turns({{arena(2), {sizeof(float), count}}},
                              {{arena(3), {sizeof(float), count, 0, 1, sizeof(two_floats)}}});
  const auto copy_2d = [=] {
    require(cudaMemcpy2DAsync(pairs.data(), sizeof(two_floats), a.data(), sizeof(float),
                              sizeof(float), count, cudaMemcpyDeviceToDevice));
  };
  return {2 * array_bytes,
          {"lanewise", [=] { pairs.field(&two_floats::a).copy_from(a); }, check},
          {plain_copy(array_bytes, 0),
           baseline("kernel", check, refresh_member, count, pairs.data(), a.data()),
           yardstick({"memcpy2d", copy_2d, check})}};
}

/// Each block leaves the sum of its `Loads * blockDim.x` numbers.
template <unsigned Loads>
__global__ void sum_by_tree(float* sums, const float* numbers, unsigned size) {
  __shared__ float tree[1024];
  float own = 0;
  for (unsigned load = 0; load < Loads; ++load) {
    const unsigned i = (blockIdx.x * Loads + load) * blockDim.x + threadIdx.x;
    own += i < size ? numbers[i] : 0;
  }
  tree[threadIdx.x] = own;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      tree[threadIdx.x] += tree[threadIdx.x + half];
    }
  }
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = tree[0];
  }
}

/// Launches again on the blocks' sums, until one is left.
template <unsigned Loads>
contender tree_baseline(const std::string& name, lanewise::device_span<float> numbers,
                        unsigned block_size) {
  const device_sum<float> result;
  const auto run = [=, scratch = reinterpret_cast<float*>(arena(3))] {
    const float* from = numbers.data();
    float* to = scratch;
    for (unsigned size = count; size > 1; from = std::exchange(to, to + size)) {
      const unsigned blocks = cuda::ceil_div(size, Loads * block_size);
      sum_by_tree<Loads>
          <<<blocks, block_size>>>(blocks == 1 ? result.array->data() : to, from, size);
      size = blocks;
    }
  };
  return yardstick({name + std::to_string(block_size), run, sums<float>(numbers, result)});
}

trial sum_trial() {
  const auto numbers = span_at<float>(arena(2), count);
  const device_sum<float> result;
  trial job{
      array_bytes,
      {"lanewise", [=] { numbers.reduce_into(*result.array, 0.0F); }, sums<float>(numbers, result)},
      {plain_copy(array_bytes / 2, 0)}};
  for (const unsigned block_size : {64, 128, 256, 512, 1024}) {
    job.others.push_back(tree_baseline<1>("tree-", numbers, block_size));
    job.others.push_back(tree_baseline<2>("first-add-", numbers, block_size));
  }
  return job;
}

}  // namespace

void add_textbook_cases() {
  for (const std::size_t offset : {0, 1}) {
    const std::string place = offset == 0 ? "aligned" : "+1";
    add_case("textbook/reverse/" + place, event_time, [=] { return reverse_trial(offset); });
    add_case("textbook/in_place/" + place, event_time, [=] { return swap_trial(offset); });
  }
  add_case("textbook/copy", event_time, plain_copy_trial);
  add_case("textbook/add", event_time, add_trial);
  add_case("textbook/member", event_time, member_trial);
  add_case("textbook/sum", event_time, sum_trial);
}

}  // namespace bench
