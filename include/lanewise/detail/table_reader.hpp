// The members that only read several columns, which `soa` and `soa_span` share.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/detail/row_reducer.hpp>
#include <lanewise/operators.hpp>
#include <tuple>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Table, class... Ts>
class table_reader : public row_reducer<Table, Ts...> {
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
    constexpr bool are_scalars = (is_scalar<Ts> && ...);
    constexpr std::size_t part_bytes =
        round_up(std::max({sizeof(sum_type<Ts>)...}),
                 std::max({sizeof(std::uint64_t), alignof(sum_type<Ts>)...}));
    std::byte sums[sizeof...(Ts)][part_bytes];
    (store_zero<sum_type<Ts>>(sums[Is]), ...);

    const auto launch = [](const call& caller, const reduce_job& job) {
      if constexpr (are_scalars) {
        launch_column_sums(caller, job, std::array{scalar_type_of<Ts>()...});
      } else {
        (column_fold<Ts, sum_type<Ts>, plus>{}(caller, job.only(Is, part_bytes)), ...);
      }
    };
    reduce_to_host("reduce", {access::ranges(this->self()), sums, sizeof sums,
                              are_scalars ? part_bytes : 0, launch});
    return {from_bytes<sum_type<Ts>>(sums[Is])...};
  }

  template <class Sum>
  static void store_zero(std::byte* place) {
    require_total<Sum>();
    const Sum zero{};
    std::memcpy(place, static_cast<const void*>(&zero), sizeof zero);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
