// Two columns to pairs and back, beside CUB, Thrust and a plain copy.
#include <utility>

#include "support/tables.hpp"

namespace bench {
namespace {

template <class T>
struct alignas(std::min<std::size_t>(2 * alignof(T), 16)) pair_of {
  T a;
  T b;
};

template <class T>
struct make_pair {
  __device__ pair_of<T> operator()(const T& a, const T& b) const { return {a, b}; }
};

/// The operands of both directions.
template <class T>
struct pair_layout {
  lanewise::device_span<T> a;
  lanewise::device_span<T> b;
  lanewise::device_span<pair_of<T>> pairs;

  /// With `shifted`, an odd length and a different offset for each.
  pair_layout(bool shifted, std::size_t most) {
    const std::size_t shift = shifted ? sizeof(T) : 0;
    const std::size_t size = shifted ? (most - 1) | 1 : most;
    a = span_at<T>(arena(0, shift), size);
    b = span_at<T>(arena(2, 3 * shift), size);
    pairs = span_at<pair_of<T>>(arena(1, 2 * shift), size);
  }

  [[nodiscard]] std::size_t bytes() const { return pairs.size() * sizeof(pair_of<T>); }
};

template <class T>
struct join_pair {
  pair_layout<T> at;
  __device__ void operator()(std::size_t i) const { at.pairs[i] = {at.a[i], at.b[i]}; }
};

template <class T>
struct split_pair {
  pair_layout<T> at;
  __device__ void operator()(std::size_t i) const {
    const pair_of<T> pair = at.pairs[i];
    at.a[i] = pair.a;
    at.b[i] = pair.b;
  }
};

/// Checks that a run fills the pairs from the columns, or the columns from the pairs.
template <class T>
checker moves(const pair_layout<T>& at, bool to_pairs) {
  const std::size_t size = at.pairs.size();
  const auto address = [](auto span) { return reinterpret_cast<std::byte*>(span.data()); };
  const operands pairs{{address(at.pairs), {sizeof(T), 2 * size}}};
  const operands columns{{address(at.a), {sizeof(T), size, 0, 2}},
                         {address(at.b), {sizeof(T), size, 1, 2}}};
  return to_pairs ? turns(columns, pairs) : turns(pairs, columns);
}

template <class T>
trial pairing_trial(const pair_layout<T>& at, double copy_goal) {
  const checker check = moves(at, true);
  return {2 * at.bytes(),
          {"lanewise", [=] { at.pairs.interleave_from(at.a, at.b); }, check},
          {plain_copy(at.bytes(), copy_goal),
           cub_transform(check, at.pairs, make_pair<T>{}, at.a.data(), at.b.data()),
           thrust_loop(at.pairs.size(), join_pair<T>{at}, check)}};
}

template <class T>
trial unpairing_trial(const pair_layout<T>& at, double copy_goal) {
  const checker check = moves(at, false);
  return {
      2 * at.bytes(),
      {"lanewise", [=] { at.pairs.deinterleave_into(at.a, at.b); }, check},
      {plain_copy(at.bytes(), copy_goal), thrust_loop(at.pairs.size(), split_pair<T>{at}, check)}};
}

template <class T>
void add_size() {
  for (const bool shifted : {false, true}) {
    const std::string name = std::to_string(sizeof(T)) + (shifted ? "B/odd" : "B/aligned");
    const double goal = shifted ? 0.95 : 0.98;
    const sizes reach = all_sizes_if(sizeof(T) == 1 || sizeof(T) == 4 || sizeof(T) == 8);
    add_sizes({"interleave/" + name, sizeof(pair_of<T>), reach},
              [=](std::size_t size) { return pairing_trial(pair_layout<T>(shifted, size), goal); });
    add_sizes({"deinterleave/" + name, sizeof(pair_of<T>), reach}, [=](std::size_t size) {
      return unpairing_trial(pair_layout<T>(shifted, size), goal);
    });
  }
}

template <std::size_t... Sizes>
void add_each_size(std::index_sequence<Sizes...> /*from zero*/) {
  (add_size<element<Sizes + 1>>(), ...);
}

}  // namespace

void add_interleave_cases() { add_each_size(std::make_index_sequence<16>{}); }

}  // namespace bench
