#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/backend/held_views.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/host_copy.hpp>
#include <lanewise/detail/containers/view_assignment.hpp>
#include <lanewise/detail/types/long_double.hpp>
#include <lanewise/operations/reductions.hpp>
#include <lanewise/stream_ref.hpp>
#include <type_traits>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE

/// A view of one member of every record of an array, as `field(&record::member)` gives it.
///
/// It touches no byte of another member, so other streams may write those meanwhile.
/// Pass it to a kernel by value: `[]`, `size` and `empty` work there.
/// Its copies do not wait, and throw `std::invalid_argument` for unequal sizes or an overlap.
/// Its reductions are in operations/reductions.hpp.
template <class T>
class field_span : public detail::column_reductions<field_span<T>, std::remove_const_t<T>> {
 public:
  ///@{
  /// The usual names of a container.
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using size_type = std::size_t;
  ///@}

  LANEWISE_VIEW_ASSIGNMENT(field_span)

  ///@{
  /// Those of the records.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept { return extent_.size; }
  [[nodiscard]] LANEWISE_HOST_DEVICE bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] stream_ref stream() const noexcept { return extent_.where.stream; }
  ///@}

  /// For kernels.
  LANEWISE_HOST_DEVICE T& operator[](std::size_t index) const {
    detail::require_readable<T>();
    extent_.await_host_access();
    return *reinterpret_cast<T*>(members_[index]);
  }

  /// Sets this member of every record.
  void fill(const value_type& value) const {
    detail::fill("fill", detail::access::targets(*this), detail::addresses_of(value));
  }

  /// Takes the members from a column.
  template <class Source>
  void copy_from(const Source& source) const {
    detail::require_alike<field_span, Source>();
    detail::copy("copy_from", detail::access::targets(*this), detail::access::ranges(source));
  }

  /// Copies the members to a column. A container takes this view's size.
  template <class Target>
  void copy_to(Target&& destination) const {
    detail::require_alike<Target, field_span>();
    detail::copy_out(detail::access::targets(std::forward<Target>(destination))[0], ranges()[0]);
  }

  /// The members, on the host. Waits, and borrows their size.
  [[nodiscard]] std::vector<value_type> to_host() const {
    return detail::host_copy_of<value_type>(ranges()[0]);
  }

 private:
  friend detail::access;

  field_span(detail::access /*key*/, const detail::range& members) noexcept
      : members_(members.elements<std::byte>()), extent_(members.size, members.where) {}

  [[nodiscard]] std::array<detail::range, 1> ranges() const noexcept {
    return {detail::range{members_.first, size(), sizeof(T), extent_.where, members_.pitch}};
  }

  [[nodiscard]] std::array<detail::target, 1> targets() const noexcept {
    return detail::as_targets(ranges());
  }

  detail::strided<std::byte> members_;
  detail::view_extent extent_;
};

LANEWISE_END_NAMESPACE
