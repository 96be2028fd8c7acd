#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/backend/config.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Function, class... Ts>
struct list_maker;

}  // namespace detail

/// What the function of `ragged::generate` adds one list's entries to. Take it by reference.
template <class... Ts>
class list_writer {
 public:
  list_writer(const list_writer&) = delete;
  list_writer& operator=(const list_writer&) = delete;

  /// Puts an entry at the end of the list.
  LANEWISE_HOST_DEVICE void add(const Ts&... values) {
    if (next_ < end_) {
      store(std::index_sequence_for<Ts...>{}, values...);
    }
    ++next_;
  }

 private:
  template <class, class...>
  friend struct detail::list_maker;

  LANEWISE_HOST_DEVICE list_writer(const cuda::std::tuple<Ts*...>& columns, std::size_t first,
                                   std::size_t end)
      : columns_(columns), next_(first), end_(end) {}

  template <std::size_t... Is>
  LANEWISE_HOST_DEVICE void store(std::index_sequence<Is...> /*all*/, const Ts&... values) const {
    ((cuda::std::get<Is>(columns_)[next_] = values), ...);
  }

  cuda::std::tuple<Ts*...> columns_;
  std::size_t next_;
  std::size_t end_;
};

LANEWISE_END_NAMESPACE
