// Ghosts: copies of some rows on the ranks that need them. `<lanewise/mpi.hpp>` includes this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/mpi/communicator.hpp>
#include <lanewise/detail/mpi/rows.hpp>
#include <lanewise/lanewise.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace mpi {

/// A plan to use many times, for any columns. It moves, and is not copied. Making it and using it
/// are collective, and wait. The communicator must last as long as it is used.
///
/// A trailing `unchecked` on a use skips the ranks' agreement on errors, so that only neighbours
/// wait for each other. A bad argument then throws on its own rank alone.
class halo {
 public:
  /// Has no communicator, and so cannot be used until a plan is assigned to it.
  halo() = default;

  /// Row `indices[i]` is wanted on rank `ranks[i]`, which may be this one. A row may be named
  /// often, and an entry for `mpi::drop` is skipped. Ghosts are ordered by source rank, and then as
  /// the source listed them. Throws `std::out_of_range` for a negative index, or a rank that does
  /// not exist.
  template <class Indices, class Ranks>
  halo(const Indices& indices, const Ranks& ranks, MPI_Comm comm) : comm_(comm) {
    make_plan(detail::positions_of(indices), detail::ranks_of(ranks), nullptr);
  }

  /// The same, where ghost `j` lies at row `places[j]`. Throws `std::invalid_argument` unless there
  /// is one for each ghost, and no two are alike.
  template <class Indices, class Ranks, class Places>
  halo(const Indices& indices, const Ranks& ranks, const Places& places, MPI_Comm comm)
      : comm_(comm) {
    const detail::positions erased = detail::positions_of(places);
    make_plan(detail::positions_of(indices), detail::ranks_of(ranks), &erased);
  }

  /// The number of ghosts that this rank gets.
  [[nodiscard]] std::size_t ghost_count() const noexcept {
    return planned_.plan != nullptr ? planned_.ghost_count : 0;
  }

  /// Copies the rows out to their ghosts. A container takes the size that it needs, unless there
  /// are places. `ghosts` may follow the named rows in one table or, with places, be the very same
  /// range. Throws `std::out_of_range` if either is too short for the plan, and
  /// `std::invalid_argument` if they are one range in which a named row is also a place.
  template <class Source, class Ghosts, class... Tags>
  void gather(const Source& source, Ghosts&& ghosts, Tags... tags) const {
    static_assert(detail::has_columns<Ghosts>,
                  "lanewise: ghosts lie in a container, a device_span, a soa_span or a set.");
    const detail::mpi_communicator ranks("mpi::halo::gather", comm_, key_);
    const detail::halo_call call = use(ranks, detail::types_of(source), 0, tags...);
    auto [sources, columns] = erase(call, source, std::forward<Ghosts>(ghosts));
    detail::gather_ghosts(call, sources, columns);
  }

  /// Adds each ghost to the row that it came from, in the same order on every run. The operands are
  /// as for `gather`, of integers, `float` or `double`. Or both are fixed-point grids, which add
  /// exactly, and throw `std::invalid_argument` unless all have one quantum.
  template <class Ghosts, class Target, class... Tags>
  void add_back(const Ghosts& ghosts, Target&& target, Tags... tags) const {
    const detail::mpi_communicator ranks("mpi::halo::add_back", comm_, key_);
    if constexpr (detail::is_grid<Ghosts>) {
      using number = typename Ghosts::value_type;
      static_assert(std::is_same_v<Target, fixed_point_array<number>&> ||
                        std::is_same_v<std::decay_t<Target>, fixed_point_span<number>>,
                    "lanewise: a grid's ghosts are added to a grid of the same type.");
      const auto types = detail::erase_types(detail::type_list<number>{});
      auto cells = detail::as_targets(detail::access::ranges(target));
      detail::add_ghosts(
          use(ranks, types, target.quantum(), tags...), detail::access::ranges(ghosts), cells,
          {types, ghosts.quantum(), detail::access::copies(ghosts)}, {types, target.quantum()});
    } else {
      static_assert(
          detail::has_columns<Target>,
          "lanewise: ghosts are added to a container, a device_span, a soa_span or a set.");
      static_assert(
          detail::can_add_back(detail::column_types_of<Target>{}),
          "lanewise: add_back is for integers, float and double, and for fixed-point grids.");
      const detail::summand_types types{detail::types_of(target), {}};
      const detail::halo_call call = use(ranks, types.columns, 0, tags...);
      auto [sources, columns] = erase(call, ghosts, std::forward<Target>(target));
      detail::add_ghosts(call, sources, columns, {detail::types_of(ghosts), {}}, types);
    }
  }

 private:
  friend detail::access;

  halo(detail::access /*key*/, MPI_Comm comm, int key, detail::planned_halo planned)
      : comm_(comm), key_(key), planned_(std::move(planned)) {}

  void make_plan(const detail::positions& indices, const detail::positions& ranks,
                 const detail::positions* places) {
    const detail::mpi_communicator everyone("mpi::halo", comm_);
    key_ = everyone.key_of_duplicate();
    planned_ =
        detail::plan_halo({everyone.operation(), 0, everyone, "arguments"}, indices, ranks, places);
  }

  template <class Source, class Target>
  static auto erase(const detail::halo_call& call, const Source& source, Target&& target) {
    return detail::erase_together(call.together, call.is_checked, [&] {
      auto sources = detail::source_ranges(target, source);
      return std::pair(std::move(sources), detail::access::targets(std::forward<Target>(target)));
    });
  }

  template <class... Tags>
  [[nodiscard]] detail::halo_call use(const detail::mpi_communicator& ranks,
                                      detail::list<const detail::column_type> types, double quantum,
                                      Tags... /*tags*/) const {
    static_assert((std::is_same_v<Tags, unchecked_t> && ...),
                  "lanewise: only lanewise::unchecked may follow a halo's operands.");
    const std::uint64_t seed = planned_.number + detail::from_bytes<std::uint64_t>(&quantum);
    return {
        planned_.plan.get(),
        {ranks.operation(), detail::signature_of(types, seed), ranks, "halo, types and quantum"},
        sizeof...(Tags) == 0};
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int key_ = MPI_KEYVAL_INVALID;  // Another shared library may use the plan.
  detail::planned_halo planned_;
};

}  // namespace mpi
LANEWISE_END_NAMESPACE
