#pragma once

#include <cstddef>
#include <functional>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/abi/sets.hpp>
#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/types/column_type.hpp>
#include <lanewise/operations/families.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE

/// A table whose columns are chosen at run time, from containers and views that live elsewhere.
///
/// It has the operations that need no element type, and runs them on its first column's stream. It
/// changes size as a container does if all of its members are containers, and is a view otherwise.
/// A set of both kinds refuses `remove_if` and `select_from`.
///
/// Each call looks at the members anew, so they may be resized or swapped in between. It throws
/// `std::invalid_argument` if there are none, if their lengths differ, if it would write one that
/// is const or named twice, or if a source's columns have other types.
class column_set : public detail::of_views::movement_members<column_set>,
                   public detail::of_views::row_members<column_set>,
                   public detail::of_views::selection_members<column_set>,
                   public detail::of_views::sorting_members<column_set> {
 public:
  /// Has no columns yet.
  column_set() = default;

  ///@{
  /// A set is neither copied nor moved. In a struct with its members, it would go on referring to
  /// those of the old struct.
  column_set(const column_set&) = delete;
  column_set& operator=(const column_set&) = delete;
  ///@}

  /// Adds each of `members`.
  template <class... Members, std::enable_if_t<!(detail::is_set<Members> || ...), int> = 0>
  explicit column_set(Members&&... members) {
    (add(std::forward<Members>(members)), ...);
  }

  /// Adds the columns of a `device_array`, a `soa`, a `device_span` or a `soa_span`. The set refers
  /// to `member`, which must outlive its use. Only of a temporary view does it keep a copy.
  template <class Member>
  column_set& add(Member&& member) {
    constexpr bool owns = detail::traits_of<Member>::owns;
    constexpr bool is_named = std::is_lvalue_reference_v<Member>;
    static_assert(detail::is_array<Member> || detail::is_table<Member>,
                  "lanewise: a column_set holds containers, device_spans and soa_spans.");
    static_assert(is_named || !owns,
                  "lanewise: a column_set cannot refer to a temporary container.");
    if constexpr (is_named || !owns) {
      const auto types = detail::erase_types(detail::column_types_of<Member>{});
      types_.reserve(types_.size() + types.size());  // So that a failure adds nothing.
      members_.emplace_back(reader<Member>{member});
      types_.insert(types_.end(), types.begin(), types.end());
      has_const_ = has_const_ || is_const<Member>;
      (owns ? has_container_ : has_view_) = true;
    }
    return *this;
  }

  /// A table counts with each of its columns.
  [[nodiscard]] std::size_t column_count() const noexcept { return types_.size(); }

  /// The members' length, or 0 if there are none.
  [[nodiscard]] std::size_t size() const { return members_.empty() ? 0 : ranges()[0].size; }

  /// Whether the size is 0.
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Resizes every member or, if it throws, none. New rows are unspecified.
  void resize(std::size_t size, no_init_t /*tag*/) const {
    auto columns = detail::owned_targets(*this);
    detail::resize_rows(columns, size);
  }

  /// Gives every member room for `capacity` rows or, if it throws, none.
  void reserve(std::size_t capacity) const {
    auto columns = detail::owned_targets(*this);
    detail::reserve_rows(columns, capacity);
  }

  /// Sets every member's size to zero, and keeps its capacity.
  void clear() const {
    for (const detail::target& column : detail::owned_targets(*this)) {
      column.owner->set_size(0);
    }
  }

  /// Where its operations run.
  [[nodiscard]] stream_ref stream() const { return ranges()[0].where.stream; }

  /// Waits for the streams of all the members.
  void synchronize() const { detail::synchronize(ranges()); }

 private:
  friend detail::access;
  using target_list = std::vector<detail::target>;

  /// A view is as const as a pointer.
  template <class Member>
  static constexpr bool is_const =
      detail::traits_of<Member>::owns ? std::is_const_v<std::remove_reference_t<Member>>
                                      : !detail::traits_of<Member>::is_writable;

  /// Appends a member's columns as they are now. `Member` is a reference unless it is a copy.
  template <class Member>
  struct reader {
    Member member;

    void operator()(target_list& all) const {
      if constexpr (!is_const<Member>) {
        append_to(all, detail::access::targets(member));
      } else {
        append_to(all, detail::as_targets(detail::access::ranges(member)));
      }
    }
  };

  static void append_to(target_list& all, detail::list<const detail::target> columns) {
    all.insert(all.end(), columns.begin(), columns.end());
  }

  [[nodiscard]] target_list read_members() const {
    target_list columns;
    columns.reserve(column_count());
    for (const auto& append_own : members_) {
      append_own(columns);
    }
    detail::require_table(columns);
    return columns;
  }

  [[nodiscard]] std::vector<detail::range> ranges() const {
    const target_list columns = read_members();
    return {columns.begin(), columns.end()};
  }

  [[nodiscard]] target_list targets() const {
    target_list columns = read_members();
    for (detail::target& column : columns) {
      column.owner = has_view_ ? nullptr : column.owner;
    }
    detail::require_writable(columns, has_const_);
    return columns;
  }

  void require_one_kind() const { detail::require_one_kind(has_container_, has_view_); }

  std::vector<std::function<void(target_list&)>> members_;
  std::vector<detail::column_type> types_;
  bool has_const_ = false;
  bool has_container_ = false;
  bool has_view_ = false;
};

LANEWISE_END_NAMESPACE
