// The drop-ins for the calls that simulations make, beside the same line with Thrust's word: as it
// is usually written, with no policy, and with a policy whose temporaries come from a pool, as
// RMM's.
#include <memory>
#include <string>

#include "support/particles.hpp"
#include "support/sums.hpp"

namespace bench {
namespace {

// Each stands for a namespace.
#define BENCH_WORDS(name, space)            \
  struct name {                             \
    template <class... A>                   \
    static void sort_by_key(A... a) {       \
      space::sort_by_key(a...);             \
    }                                       \
    template <class... A>                   \
    static void fill(A... a) {              \
      space::fill(a...);                    \
    }                                       \
    template <class... A>                   \
    static auto reduce(A... a) {            \
      return space::reduce(a...);           \
    }                                       \
    template <class... A>                   \
    static auto transform_reduce(A... a) {  \
      return space::transform_reduce(a...); \
    }                                       \
    template <class... A>                   \
    static auto min_element(A... a) {       \
      return space::min_element(a...);      \
    }                                       \
    template <class... A>                   \
    static auto copy_if(A... a) {           \
      return space::copy_if(a...);          \
    }                                       \
    template <class... A>                   \
    static auto remove_if(A... a) {         \
      return space::remove_if(a...);        \
    }                                       \
  }
BENCH_WORDS(our_words, lanewise);
BENCH_WORDS(thrusts_words, thrust);

template <class T>
using column = lanewise::device_array<T>;

template <class T, class Function>
std::shared_ptr<column<T>> generated(std::size_t size, Function function) {
  auto made = make_room<column<T>>(size);
  made->generate(function);
  return made;
}

struct byte_digest {
  const std::uint8_t* bytes;
  __device__ std::uint64_t operator()(std::size_t i) const { return random_bits(i) * bytes[i]; }
};

/// One number for the first `size` elements and their order.
template <class T>
double digest(const T* elements, std::size_t size) {
  const thrust::counting_iterator<std::size_t> first(0);
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(elements);
  return static_cast<double>(thrust::transform_reduce(thrust::device, first,
                                                      first + size * sizeof(T), byte_digest{bytes},
                                                      std::uint64_t{0}, cuda::std::plus<>{}) >>
                             12);
}

/// A call with either word. `call(words, policy...)` returns a number, `restore()` puts back what
/// it has changed, and `outcome(number)` tells its whole effect.
template <class Call, class Restore, class Outcome>
struct call_form {
  std::size_t element_bytes;
  Call call;
  Restore restore;
  Outcome outcome;
};

template <class Call, class Restore, class Outcome>
call_form(std::size_t, Call, Restore, Outcome) -> call_form<Call, Restore, Outcome>;

template <class Call>
auto reading(std::size_t element_bytes, Call call) {
  return call_form{element_bytes, call, [] {}, [](double result) { return result; }};
}

/// Both words must have the effect that Thrust's has in a first run: a digest exactly, and a sum
/// but for its last bits.
template <class Form, class... Policy>
trial either_word(std::size_t size, Form form, double goal, Policy... policy) {
  const auto result = std::make_shared<double>();
  const auto entrant = [&](const char* name, auto words, double aim) {
    const checker check = [=](const std::function<void()>& run) {
      form.restore();
      const double expected = form.outcome(form.call(thrusts_words{}));
      form.restore();
      run();
      return std::abs(form.outcome(*result) - expected) <= (expected > 1e12 ? 0 : 1e-10 * expected);
    };
    return contender{name,        [=] { *result = form.call(words, policy...); }, check, aim, 0,
                     form.restore};
  };
  return {size * form.element_bytes,
          entrant("lanewise", our_words{}, 0),
          {entrant("thrust", thrusts_words{}, goal)},
          15};
}

/// One call, which waits by itself.
double time_of_one_call(const std::function<void()>& run) {
  static const std::unique_ptr<void, cudaError_t (*)(void*)> keeps_cuda_malloc_warm(
      [] {
        void* memory = nullptr;
        require(cudaMalloc(&memory, 256));
        return memory;
      }(),
      cudaFree);
  require(cudaDeviceSynchronize());
  return wall_time(run);
}

struct goals_by_size {
  double small = peer_goal;
  std::size_t most_small = 10'000'000;
  double large = peer_goal;
  std::size_t largest = 100'000'000;
};

template <class Make>
void add_form(const std::string& name, goals_by_size goals, Make make) {
  for (std::size_t size = 1000; size <= goals.largest; size *= 10) {
    const double goal = size <= goals.most_small ? goals.small : goals.large;
    add_case("drop_in/" + name + "/plain/" + std::to_string(size), time_of_one_call,
             [=] { return either_word(size, make(size), goal); });
    add_case("drop_in/" + name + "/pool/" + std::to_string(size), time_of_one_call, [=] {
      static lanewise::detail::temporary_allocator pool{lanewise::default_memory_resource(), {}};
      return either_word(size, make(size), peer_goal, thrust::cuda::par(pool));
    });
  }
}

/// Sixteen rows a cell or more, in at most 2^18 cells. One row in twenty has moved to the next
/// cell.
struct near_cell {
  std::size_t size;

  __device__ int operator()(std::size_t i) const {
    const std::size_t cells = min(size / 16, std::size_t{1} << 18);
    return static_cast<int>((i * cells / size + (random_bits(i) % 20 == 0 ? 1 : 0)) % cells);
  }
};

struct any_place {
  __device__ float3 operator()(std::size_t i) const {
    const random_number<float> next;
    return {next(3 * i), next(3 * i + 1), next(3 * i + 2)};
  }
};

struct any_key {
  __device__ std::uint64_t operator()(std::size_t i) const { return random_bits(i); }
};

template <class Key, class Value, class KeyAt, class ValueAt>
auto sort_form(std::size_t size, KeyAt key_at, ValueAt value_at) {
  const auto keys = make_room<column<Key>>(size);
  const auto values = make_room<column<Value>>(size);
  return call_form{
      2 * (sizeof(Key) + sizeof(Value)),
      [=](auto words, auto... policy) {
        return words.sort_by_key(policy..., keys->begin(), keys->end(), values->begin()), 0.0;
      },
      [=] { keys->generate(key_at), values->generate(value_at); },
      [=](double /*nothing*/) {
        return digest(keys->data(), size) + digest(values->data(), size);
      }};
}

auto table_sort_form(std::size_t size) {
  const auto keys = make_room<column<int>>(size);
  const auto rows = std::make_shared<particle_table>(size);
  return call_form{
      2 * (sizeof(int) + particle_bytes),
      [=](auto words, auto... policy) {
        return words.sort_by_key(policy..., keys->begin(), keys->end(), rows->begin()), 0.0;
      },
      [=] { keys->generate(near_cell{size}), rows->column<0>().generate(random_number<double>{}); },
      [=](double /*nothing*/) {
        return digest(keys->data(), size) + digest(rows->column<0>().data(), size);
      }};
}

struct momentum {
  double x, y, z;

  __host__ __device__ momentum operator+(const momentum& other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
};

struct any_momentum {
  __device__ momentum operator()(std::size_t i) const {
    const float3 place = any_place{}(i);
    return {place.x, place.y, place.z};
  }
};

struct squared {
  __host__ __device__ double operator()(float x) const { return double{x} * x; }
};

struct kinetic {
  template <class Row>
  __host__ __device__ double operator()(const Row& row) const {
    return thrust::get<0>(row) * squared{}(thrust::get<1>(row));
  }
};

struct is_lower {
  __host__ __device__ bool operator()(const float3& a, const float3& b) const { return a.z < b.z; }
};

struct is_even {
  __host__ __device__ bool operator()(int number) const { return number % 2 == 0; }
};

template <class T, class Value>
auto fill_form(std::size_t size, Value value) {
  const auto elements = make_room<column<T>>(size);
  return call_form{sizeof(T),
                   [=](auto words, auto... policy) {
                     return words.fill(policy..., elements->begin(), elements->end(), value), 0.0;
                   },
                   [=] { elements->fill(T{}); },
                   [=](double /*nothing*/) { return digest(elements->data(), size); }};
}

/// `select(words, numbers, stencil, output, policy...)` returns the end of what it leaves in
/// `output`, which starts as a copy of the numbers.
template <class Select>
auto selection_form(std::size_t size, Select select) {
  const auto numbers = generated<int>(size, random_number<int>{});
  const auto stencil = generated<int>(size, any_key{});
  const auto output = make_room<column<int>>(size);
  return call_form{
      10,
      [=](auto words, auto... policy) {
        return static_cast<double>(
            select(words, numbers->view(), stencil->begin(), output->view(), policy...) -
            output->begin());
      },
      [=] { output->copy_from(*numbers); },
      [=](double count) { return digest(output->data(), static_cast<std::size_t>(count)); }};
}

void add_sort_forms() {
  const goals_by_size by_cell{1.4, 1'000'000, 1.2};
  add_form("sort_by_key/cells/int", by_cell,
           [](std::size_t n) { return sort_form<int, int>(n, near_cell{n}, any_key{}); });
  add_form("sort_by_key/cells/float3", by_cell,
           [](std::size_t n) { return sort_form<int, float3>(n, near_cell{n}, any_place{}); });
  add_form("sort_by_key/cells/table", {peer_goal, 1'000'000, 6, 10'000'000}, table_sort_form);
  add_form("sort_by_key/random/int", {},
           [](std::size_t n) { return sort_form<int, int>(n, any_key{}, random_number<int>{}); });
  add_form("sort_by_key/random/int64", {}, [](std::size_t n) {
    return sort_form<std::uint64_t, int>(n, any_key{}, random_number<int>{});
  });
  add_form("sort_by_key/random/float", {}, [](std::size_t n) {
    return sort_form<float, float3>(n, random_number<float>{}, any_place{});
  });
}

void add_fold_forms() {
  const goals_by_size fold{1.8};
  add_form("transform_reduce/float", fold, [](std::size_t n) {
    return reading(4,
                   [x = generated<float>(n, random_number<float>{})](auto words, auto... policy) {
                     return words.transform_reduce(policy..., x->begin(), x->end(), squared{}, 0.0,
                                                   cuda::std::plus<double>());
                   });
  });
  add_form("transform_reduce/zip", fold, [](std::size_t n) {
    return reading(12,
                   [n, m = generated<double>(n, random_number<double>{}),
                    v = generated<float>(n, random_number<float>{})](auto words, auto... policy) {
                     const auto rows = thrust::make_zip_iterator(m->begin(), v->begin());
                     return words.transform_reduce(policy..., rows, rows + n, kinetic{}, 0.0,
                                                   cuda::std::plus<double>());
                   });
  });
  add_form("reduce/struct", fold, [](std::size_t n) {
    return reading(sizeof(momentum),
                   [p = generated<momentum>(n, any_momentum{})](auto words, auto... policy) {
                     const momentum sum = words.reduce(policy..., p->begin(), p->end(), momentum{});
                     return sum.x + sum.y + sum.z;
                   });
  });
  add_form("min_element/float", fold, [](std::size_t n) {
    return reading(4, [x = generated<float>(n, random_number<float>{})](auto words,
                                                                        auto... policy) {
      return static_cast<double>(words.min_element(policy..., x->begin(), x->end()) - x->begin());
    });
  });
  add_form("min_element/reversed", fold, [](std::size_t n) {
    return reading(
        4, [x = generated<float>(n, random_number<float>{})](auto words, auto... policy) {
          return static_cast<double>(words.min_element(policy..., x->rbegin(), x->rend()) -
                                     x->rbegin());
        });
  });
  add_form("min_element/struct", fold, [](std::size_t n) {
    return reading(
        sizeof(float3), [x = generated<float3>(n, any_place{})](auto words, auto... policy) {
          return static_cast<double>(
              words.min_element(policy..., x->begin(), x->end(), is_lower{}) - x->begin());
        });
  });
}

void add_moving_forms() {
  const goals_by_size move{1.1};
  add_form("fill/converted", move, [](std::size_t n) { return fill_form<double>(n, 1); });
  add_form("fill/struct", move,
           [](std::size_t n) { return fill_form<float3>(n, float3{1, 2, 3}); });
  add_form("copy_if/stencil", move, [](std::size_t n) {
    return selection_form(n, [](auto words, auto in, auto stencil, auto out, auto... policy) {
      return words.copy_if(policy..., in.begin(), in.end(), stencil, out.begin(), is_even{});
    });
  });
  add_form("copy_if/counting", move, [](std::size_t n) {
    return selection_form(n, [](auto words, auto in, auto stencil, auto out, auto... policy) {
      const thrust::counting_iterator<int> zero(0);
      return words.copy_if(policy..., zero, zero + in.size(), stencil, out.begin(), is_even{});
    });
  });
  add_form("copy_if/no_stencil", {}, [](std::size_t n) {
    return selection_form(n, [](auto words, auto in, auto /*stencil*/, auto out, auto... policy) {
      return words.copy_if(policy..., in.begin(), in.end(), out.begin(), is_even{});
    });
  });
  add_form("remove_if/stencil", move, [](std::size_t n) {
    return selection_form(n, [](auto words, auto /*in*/, auto stencil, auto out, auto... policy) {
      return words.remove_if(policy..., out.begin(), out.end(), stencil, is_even{});
    });
  });
  add_form("remove_if/no_stencil", {}, [](std::size_t n) {
    return selection_form(n,
                          [](auto words, auto /*in*/, auto /*stencil*/, auto out, auto... policy) {
                            return words.remove_if(policy..., out.begin(), out.end(), is_even{});
                          });
  });
}

}  // namespace

void add_drop_in_call_cases() {
  add_sort_forms();
  add_fold_forms();
  add_moving_forms();
}

}  // namespace bench
