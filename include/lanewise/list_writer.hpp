#pragma once

#include <cstddef>
#include <lanewise/detail/types/row_pointers.hpp>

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
      columns_.store(next_, values...);
    }
    ++next_;
  }

 private:
  template <class, class...>
  friend struct detail::list_maker;

  LANEWISE_HOST_DEVICE list_writer(const detail::row_pointers<Ts...>& columns, std::size_t first,
                                   std::size_t end)
      : columns_(columns), next_(first), end_(end) {}

  detail::row_pointers<Ts...> columns_;
  std::size_t next_;
  std::size_t end_;
};

LANEWISE_END_NAMESPACE
