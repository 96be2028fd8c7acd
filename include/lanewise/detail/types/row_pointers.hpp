#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/backend/config.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The columns of a table, for a kernel that writes whole rows.
template <class... Ts>
struct row_pointers {
  cuda::std::tuple<Ts*...> columns = {};

  /// From ranges of those types.
  template <class Range>
  static row_pointers of(const Range* first) {
    return {cuda::std::tuple<Ts*...>{reinterpret_cast<Ts*>(first++->data)...}};
  }

  /// Returns `use(Ts&...)`.
  LANEWISE_CALLS_EITHER_SIDE
  template <class Use>
  LANEWISE_HOST_DEVICE auto with_row(std::size_t row, Use&& use) const {
    return with_row(row, use, std::index_sequence_for<Ts...>{});
  }

  LANEWISE_HOST_DEVICE void store(std::size_t row, const Ts&... values) const {
    store(row, std::index_sequence_for<Ts...>{}, values...);
  }

 private:
  LANEWISE_CALLS_EITHER_SIDE
  template <class Use, std::size_t... Is>
  LANEWISE_HOST_DEVICE auto with_row(std::size_t row, Use& use,
                                     std::index_sequence<Is...> /*all*/) const {
    return use(cuda::std::get<Is>(columns)[row]...);
  }

  template <std::size_t... Is>
  LANEWISE_HOST_DEVICE void store(std::size_t row, std::index_sequence<Is...> /*all*/,
                                  const Ts&... values) const {
    ((cuda::std::get<Is>(columns)[row] = values), ...);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
