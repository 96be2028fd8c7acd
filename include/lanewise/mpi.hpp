// Operations over the ranges of all ranks, and rows that move between them. Link `lanewise::mpi`.
//
// All are collective and wait, and every rank gets a reduction's result. Ranks may be empty or
// uneven. If a call fails on one rank, or the ranks make different calls, it throws on all of them.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/mpi/communicator.hpp>
#include <lanewise/detail/mpi/reduce.hpp>
#include <lanewise/detail/mpi/rows.hpp>
#include <lanewise/lanewise.hpp>
#include <lanewise/mpi/domain.hpp>
#include <lanewise/mpi/halo.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace mpi {

/// Folds rank 0's `init` and every element of an array, a view or a field. `op` runs on the host
/// too.
template <class Range, class Init, class Op>
[[nodiscard]] Init reduce(const Range& range, Init init, Op op, MPI_Comm comm) {
  constexpr const char* operation = "mpi::reduce";
  return detail::reduce_across<typename Range::value_type>(
      operation, detail::mpi_communicator(operation, comm), detail::access::ranges(range)[0], init,
      op);
}

/// The same of what `function` gives for each element, or each row of a `soa`. Needs nvcc.
template <class Range, class Init, class Op, class Function>
[[nodiscard]] Init transform_reduce(const Range& range, Init init, Op op, Function function,
                                    MPI_Comm comm) {
  constexpr const char* operation = "mpi::transform_reduce";
  const detail::mpi_communicator ranks(operation, comm);
  const detail::column_types_of<Range> types;
  return detail::total_across(operation, ranks, types, range.size(), op, [&] {
    return detail::fold_rows(
        operation, types, detail::access::ranges(range), init, op, function,
        ranks.rank() == 0 ? detail::init_use::counted : detail::init_use::left_out);
  });
}

/// The least and the greatest element, as the member `minmax` finds them.
template <class Range, class T = typename Range::value_type>
[[nodiscard]] std::pair<T, T> minmax(const Range& range, MPI_Comm comm) {
  constexpr const char* operation = "mpi::minmax";
  using ends = std::array<T, 2>;
  const detail::mpi_communicator ranks(operation, comm);
  const ends found = detail::fold_across(
      {operation, detail::signature_of(detail::type_list<T>{}), ranks}, range.size(),
      [&] {
        const auto [least, greatest] = range.minmax();
        return ends{least, greatest};
      },
      [](const ends& a, const ends& b) {
        return ends{minimum{}(a[0], b[0]), maximum{}(a[1], b[1])};
      });
  return {found[0], found[1]};
}

/// The sum of all ranks' accumulators.
[[nodiscard]] inline exact_accumulator exact_sum(const exact_accumulator& own, MPI_Comm comm) {
  exact_accumulator total = own;
  detail::add_over_ranks(comm, detail::type_list<>{}, {&total, 1}, [] {});
  return total;
}

/// The exact sum, rounded once. Its bits do not depend on how the data is split.
template <class Range>
[[nodiscard]] auto exact_sum(const Range& range, MPI_Comm comm) {
  exact_accumulator total;
  detail::add_over_ranks(comm, detail::column_types_of<Range>{}, {&total, 1},
                         [&] { total.add(range); });
  return total.value<detail::row_result<Range>>();
}

/// The same of what `function` gives for each element, or each row of a `soa`, which may be a
/// `cuda::std::array` of up to 8 numbers. Needs nvcc.
template <class Range, class Function>
[[nodiscard]] auto exact_sum(const Range& range, Function function, MPI_Comm comm) {
  using result = detail::row_result<Range, Function>;
  using number = detail::type_list<typename detail::summands<result>::number>;
  detail::exact_totals<result> sums;
  detail::add_over_ranks(comm, decltype(detail::column_types_of<Range>{} + number{}){}, sums.totals,
                         [&] { sums.add(range, function); });
  return sums.value();
}

/// Reverses the whole of an array, a `soa`, a view or a `column_set`. Each rank keeps its length.
template <class Range>
void reverse_in_place(Range&& range, MPI_Comm comm) {
  static_assert(
      detail::has_columns<Range>,
      "lanewise: mpi::reverse_in_place takes a container, a device_span, a soa_span or a set.");
  const detail::mpi_communicator ranks("mpi::reverse_in_place", comm);
  const detail::collective_call together{ranks.operation(),
                                         detail::signature_of(detail::types_of(range)), ranks};
  auto columns = detail::erase_together(
      together, true, [&] { return detail::access::targets(std::forward<Range>(range)); });
  detail::reverse_across(together, columns);
}

/// The rank that has `migrate` remove a row, and a halo skip an entry. It is neither -1 nor
/// `MPI_PROC_NULL`, which are refused like any rank that does not exist.
inline constexpr std::int32_t drop = detail::dropped_rank;

/// Sends row `i` of a container, or of a `column_set` of them, to rank `ranks[i]`, which are 32-bit
/// integers, and may be one of its columns. The rows that stay come first, as `remove_if` leaves
/// them with or without `any_order`, and their number is returned. Arrivals follow by source rank,
/// each in its source's order. Throws `std::out_of_range` for a rank that does not exist.
///
/// It takes a population too, which does not grow: `std::length_error` says what capacity it needs.
template <class Table, class Ranks, class... Tags>
std::size_t migrate(Table&& table, const Ranks& ranks, MPI_Comm comm, Tags... /*tags*/) {
  return detail::migrate_by<Tags...>(
      detail::mpi_communicator("mpi::migrate", comm), std::forward<Table>(table),
      [&](const detail::collective_call& together, const detail::migrants& rows) {
        return detail::migrate(together, rows, detail::ranks_of(ranks));
      });
}

}  // namespace mpi
LANEWISE_END_NAMESPACE
