// The typed side of the reductions over several ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/detail/types/column_type.hpp>
#include <lanewise/detail/types/host_value.hpp>
#include <lanewise/exact_accumulator.hpp>
#include <optional>
#include <type_traits>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Differs between lists of types whose sizes, or kinds of number, differ. Two structs of one size
/// count as the same, since the ranks may be running different programs.
inline std::uint64_t signature_of(list<const column_type> types, std::uint64_t seed = 0) {
  constexpr std::uint64_t prime = 1099511628211;
  for (const column_type& type : types) {
    seed = (seed * prime + type.bytes) * prime +
           static_cast<std::uint64_t>(2 * type.digits + (type.is_complex ? 1 : 0)) * 8 +
           static_cast<std::uint64_t>(type.kind);
  }
  return seed;
}

template <class... Ts>
std::uint64_t signature_of(type_list<Ts...> types, std::uint64_t seed = 0) {
  return signature_of(erase_types(types), seed);
}

/// Every rank folds the ranks' parts in the same order, so all get the same bits.
/// `own_part()` is called on rank 0, and on the others that have elements.
template <class OwnPart, class Fold>
auto fold_across(const collective_call& together, std::size_t size, OwnPart own_part, Fold fold) {
  using part = decltype(own_part());
  constexpr std::size_t entry_bytes = sizeof(part) + 1;  // The last byte says whether there is one.
  const auto rank_count = static_cast<std::size_t>(together.ranks.size());
  std::vector<std::byte> parts((rank_count + 1) * entry_bytes);
  std::byte* const own = &parts[rank_count * entry_bytes];
  work_together(together, [&] {
    if (size > 0 || together.ranks.rank() == 0) {
      const part found = own_part();
      memcpy(own, static_cast<const void*>(&found), sizeof found);
      own[sizeof found] = std::byte{1};
    }
  });
  together.ranks.all_gather(own, parts.data(), entry_bytes);

  std::optional<part> total(from_bytes<part>(parts.data()));
  for (const std::byte* entry = &parts[entry_bytes]; entry != own; entry += entry_bytes) {
    if (entry[sizeof(part)] != std::byte{0}) {
      total.emplace(fold(*total, from_bytes<part>(entry)));
    }
  }
  return *total;
}

/// Folds with `op` the totals that `own_total()` gives, of columns of those types.
template <class... Elements, class Op, class OwnTotal>
auto total_across(const char* operation, const communicator& ranks,
                  type_list<Elements...> /*types*/, std::size_t size, const Op& op,
                  OwnTotal own_total) {
  using total = decltype(own_total());
  const auto kind = static_cast<std::uint64_t>(kind_of<own_operator_t<total, Op>>);
  return fold_across(
      {operation, signature_of(type_list<Elements..., total>{}, kind), ranks}, size, own_total,
      [&](total a, total b) { return convert<total>(own_operator<total>(op)(a, b)); });
}

/// Rank 0 starts from `init`. The others have no identity, so they start from their first element.
template <class Element, class Total, class Op>
Total reduce_across(const char* operation, const communicator& ranks, const range& column,
                    const Total& init, const Op& op) {
  require_no_narrowing<Element, Total>();
  const auto fold_from = [&](Total total, const range& elements) {
    const column_fold<Element, Total, Op> fold{total, op};
    reduce_to_host(operation, reduction_of({&elements, 1}, total, fold));
    return total;
  };
  return total_across(operation, ranks, type_list<Element>{}, column.size, op, [&] {
    if (ranks.rank() == 0) {
      return fold_from(init, column);
    }
    host_value<Element> first;
    copy_to_host(operation, first.address(), column.part(0, 1));
    return fold_from(convert<Total>(read_element(first.get())), column.part(1, column.size - 1));
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
