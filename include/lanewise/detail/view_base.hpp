// The members that `device_span` and `soa_span` share, whatever the number of columns.
#pragma once

#include <thrust/iterator/reverse_iterator.h>

#include <lanewise/detail/access.hpp>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/row_functions.hpp>
#include <lanewise/detail/typed_operations.hpp>
#include <lanewise/reversed_view.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A view is as const as a pointer: a const one still writes to its elements.
///
/// The members that write return at once, on the view's stream. They throw `std::invalid_argument`
/// if the view is not of the result's size, or overlaps an input in a way that is not allowed.
template <template <class...> class View, template <class...> class Owner, class... Ts>
class view_base {
 public:
  [[nodiscard]] LANEWISE_HOST_DEVICE bool empty() const noexcept { return self().size() == 0; }

  [[nodiscard]] stream_ref stream() const noexcept { return access::ranges(self())[0].home.stream; }

  /// Waits for the work on the view's stream.
  void synchronize() const { detail::synchronize(access::ranges(self())); }

  // Thrust iterators. They carry no stream.
  [[nodiscard]] auto cbegin() const { return View<const Ts...>(self()).begin(); }
  [[nodiscard]] auto cend() const { return View<const Ts...>(self()).end(); }
  [[nodiscard]] auto rbegin() const { return thrust::make_reverse_iterator(self().end()); }
  [[nodiscard]] auto rend() const { return thrust::make_reverse_iterator(self().begin()); }
  [[nodiscard]] auto crbegin() const { return thrust::make_reverse_iterator(cend()); }
  [[nodiscard]] auto crend() const { return thrust::make_reverse_iterator(cbegin()); }

  /// Sets every element to the bits of its column's value.
  void fill(const Ts&... values) const { fill_with("fill", self(), values...); }

  /// Copies the bits of `source`: a container or any view, which may be of the very same range.
  template <class Source>
  void copy_from(const Source& source) const {
    copy_into("copy_from", self(), source);
  }

  /// Returns a reversed copy, on this stream and from the default resource.
  [[nodiscard]] Owner<std::remove_const_t<Ts>...> reverse() const {
    const auto columns = access::ranges(self());
    auto result = access::make<Owner<std::remove_const_t<Ts>...>>(columns[0].home, nullptr);
    detail::reverse("reverse", access::targets(result), columns);
    return result;
  }

  /// Reverses the elements with no scratch memory.
  void reverse_in_place() const {
    detail::reverse("reverse_in_place", access::targets(self()), access::ranges(self()));
  }

  /// Writes `source` backwards. It may be the very same range.
  template <class Source>
  void reverse_from(const Source& source) const {
    detail::reverse("reverse_from", access::targets(self()), source_ranges<View<Ts...>>(source));
  }

  /// A view that reads these elements backwards, and moves nothing.
  [[nodiscard]] reversed_view<View<Ts...>> reversed() const noexcept {
    return access::make<reversed_view<View<Ts...>>>(self());
  }

  /// Reverses each row of a row-major matrix. `width` must divide the size, and not be zero.
  void reverse_rows_in_place(std::size_t width) const {
    reverse_rows(access::targets(self()), width);
  }

  /// Reverses each `[offsets[i], offsets[i + 1])`. The offsets, of 32 or 64 bits, must never fall
  /// or pass the size. Checking that waits, unless `unchecked` follows.
  template <class Offsets, class... Tags>
  void reverse_segments_in_place(const Offsets& offsets, Tags... tags) const {
    reverse_segments(access::targets(self()), positions_of(offsets, tags...));
  }

  /// `(*this)[i] = source[indices[i]]`, for indices of 32 or 64 bits. Waits to check them, and
  /// throws `std::out_of_range`, unless `unchecked` follows. `random_order` may follow too.
  template <class Source, class Indices, class... Tags>
  void gather_from(const Source& source, const Indices& indices, Tags... tags) const {
    gather_into(self(), source, indices, tags...);
  }

  /// `(*this)[i] = function(inputs[i]...)`, where a `soa` gives an argument for each column, and
  /// takes a tuple. An input may be reversed, a field, or the very same range. Needs nvcc.
  template <class Function, class... Inputs>
  void transform_from(Function function, const Inputs&... inputs) const {
    transform_into(self(), function, inputs...);
  }

  /// Takes the sources' elements in turn: `a0 b0 a1 b1 ...`.
  ///
  /// For an array the sources are arrays, or one `soa`. It holds their common type, or a record
  /// with a member for each, whose padding is zeroed. For a `soa` they are `soa`s of its own type.
  template <class... Sources>
  void interleave_from(const Sources&... sources) const {
    interleave_into(self(), sources...);
  }

 private:
  friend View<Ts...>;
  view_base() = default;

  [[nodiscard]] LANEWISE_HOST_DEVICE const View<Ts...>& self() const noexcept {
    return static_cast<const View<Ts...>&>(*this);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
