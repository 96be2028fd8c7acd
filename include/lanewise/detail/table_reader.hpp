// The members that only read several columns, which `soa` and `soa_span` share.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/operators.hpp>
#include <tuple>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Table, class... Ts>
class table_reader {
 public:
  /// Each column's sum, in the type that its own `reduce()` gives. Waits once for all of them.
  [[nodiscard]] std::tuple<sum_type<Ts>...> reduce() const {
    return sum_columns(std::index_sequence_for<Ts...>{});
  }

 private:
  friend Table;
  table_reader() = default;

  template <std::size_t... Is>
  [[nodiscard]] std::tuple<sum_type<Ts>...> sum_columns(std::index_sequence<Is...> /*all*/) const {
    static_assert(((sizeof(sum_type<Ts>) + alignof(sum_type<Ts>)) + ...) <= scratch_result_bytes,
                  "lanewise: these columns' sums are too large to return at once; reduce each.");
    const auto columns = access::ranges(static_cast<const Table&>(*this));
    std::tuple<typed_reduction<Ts, sum_type<Ts>, plus>...> jobs{};
    reduce_to_host("reduce", std::array{std::get<Is>(jobs).over(columns[Is])...});
    return {std::get<Is>(jobs).value...};
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
