#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/column_reducer.hpp>
#include <lanewise/detail/typed_operations.hpp>
#include <lanewise/detail/view_assignment.hpp>
#include <lanewise/stream_ref.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// A view of one member of every record of an array, as `field(&record::member)` gives it.
///
/// It touches no byte of another member, so other streams may write those meanwhile.
/// Pass it to a kernel by value: `[]`, `size` and `empty` work there.
/// Its reductions are in detail/column_reducer.hpp.
template <class T>
class field_span : public detail::column_reducer<field_span<T>, std::remove_const_t<T>> {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using size_type = std::size_t;

  LANEWISE_VIEW_ASSIGNMENT(field_span)

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept { return members_.size; }
  [[nodiscard]] LANEWISE_HOST_DEVICE bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] stream_ref stream() const noexcept { return members_.home.stream; }

  /// For kernels.
  LANEWISE_HOST_DEVICE T& operator[](std::size_t index) const noexcept {
    return *reinterpret_cast<T*>(detail::strided<std::byte>{members_.data, members_.pitch}[index]);
  }

  // These return at once, and throw `std::invalid_argument` for unequal sizes or an overlap.
  void fill(const value_type& value) const { detail::fill_with("fill", *this, value); }

  template <class Source>
  void copy_from(const Source& source) const {
    detail::copy_into("copy_from", *this, source);
  }

  /// A container takes this view's size.
  template <class Target>
  void copy_to(Target&& destination) const {
    detail::require_alike<Target, field_span>();
    detail::copy_out(detail::access::targets(std::forward<Target>(destination))[0], members_);
  }

 private:
  friend detail::access;

  field_span(detail::access /*key*/, const detail::range& members) noexcept : members_(members) {}

  [[nodiscard]] std::array<detail::range, 1> ranges() const noexcept { return {members_}; }

  [[nodiscard]] std::array<detail::target, 1> targets() const noexcept {
    return {detail::target{members_, nullptr}};
  }

  detail::range members_;
};

LANEWISE_END_NAMESPACE
