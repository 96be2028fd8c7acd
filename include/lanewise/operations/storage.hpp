// The members that only containers have: their size, capacity and stream, and views of them.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/host_value.hpp>
#include <lanewise/tags.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// None but `synchronize` waits. A call that throws leaves the container's elements as they were.
/// One that needs more capacity may throw `std::length_error` or `out_of_memory`, and invalidates
/// views. Neither that nor a `resize` to another size can be captured in a graph.
template <template <class...> class View, template <class...> class Owner, class... Ts>
class storage_members {
  static_assert(are_column_types<Ts...>());

 public:
  /// The number of elements, or of rows.
  [[nodiscard]] std::size_t size() const noexcept { return buffers_[0].elements().size; }

  /// Whether the size is 0.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Where its operations run.
  [[nodiscard]] stream_ref stream() const noexcept { return buffers_[0].elements().where.stream; }

  /// Where its memory comes from; never null. Adopted columns each keep their own, and this is the
  /// first one's.
  [[nodiscard]] memory_resource* resource() const noexcept { return buffers_[0].resource(); }

  /// The size that it can take without allocating.
  [[nodiscard]] std::size_t capacity() const noexcept {
    std::size_t least = buffers_[0].capacity();
    for (const buffer& column : buffers_) {
      least = column.capacity() < least ? column.capacity() : least;
    }
    return least;
  }

  /// Keeps the old elements and value-initialises the new ones. Capacity grows geometrically.
  void resize(std::size_t size) { resize_and_initialize("resize", size); }

  /// The same, but the new ones are copies of `values`, one for each column.
  void resize(std::size_t size, const Ts&... values) { resize_and_fill("resize", size, values...); }

  /// The same, but leaves the new elements unspecified.
  void resize(std::size_t size, no_init_t /*tag*/) { detail::resize("resize", buffers_, size); }

  /// Makes room for `capacity` elements, and keeps the size.
  void reserve(std::size_t capacity) { detail::reserve(buffers_, capacity); }

  /// The only call that lowers the capacity.
  void shrink_to_fit() { detail::shrink_to_fit(buffers_); }

  /// Sets the size to zero, and keeps the capacity.
  void clear() noexcept {
    for (buffer& column : buffers_) {
      column.set_size(0);
    }
  }

  /// Moves to `stream`, whose later work follows the work done so far. Invalidates views.
  void set_stream(stream_ref stream) { detail::set_stream(buffers_, stream); }

  /// Exchanges elements, streams and resources in constant time.
  void swap(Owner<Ts...>& other) noexcept { buffers_.swap(other.buffers_); }

  /// The same.
  friend void swap(Owner<Ts...>& a, Owner<Ts...>& b) noexcept { a.swap(b); }

  /// A copy, with the same stream and resource.
  [[nodiscard]] Owner<Ts...> clone() const {
    Owner<Ts...> result = empty_like();
    detail::copy("clone", result.targets(), ranges());
    return result;
  }

  /// Waits for the work on the container's stream.
  void synchronize() const { detail::synchronize(ranges()); }

  ///@{
  /// A view of the whole. A temporary gives no views or iterators, since they would outlive it.
  [[nodiscard]] View<Ts...> view() & { return access::make<View<Ts...>>(ranges()); }
  [[nodiscard]] View<const Ts...> view() const& {
    return access::make<View<const Ts...>>(ranges());
  }
  void view() const&& = delete;
  ///@}

  ///@{
  /// A view of `count` elements from `offset`. Throws `std::out_of_range`.
  [[nodiscard]] View<Ts...> subspan(std::size_t offset, std::size_t count) & {
    return view().subspan(offset, count);
  }
  [[nodiscard]] View<const Ts...> subspan(std::size_t offset, std::size_t count) const& {
    return view().subspan(offset, count);
  }
  void subspan(std::size_t offset, std::size_t count) const&& = delete;
  ///@}

  ///@{
  /// A view that reads the elements backwards, and moves nothing.
  [[nodiscard]] auto reversed() & { return view().reversed(); }
  [[nodiscard]] auto reversed() const& { return view().reversed(); }
  void reversed() const&& = delete;
  ///@}

  ///@{
  /// Thrust iterators. They carry no stream.
  [[nodiscard]] auto begin() & { return view().begin(); }
  [[nodiscard]] auto begin() const& { return view().begin(); }
  [[nodiscard]] auto end() & { return view().end(); }
  [[nodiscard]] auto end() const& { return view().end(); }
  [[nodiscard]] auto rbegin() & { return view().rbegin(); }
  [[nodiscard]] auto rbegin() const& { return view().rbegin(); }
  [[nodiscard]] auto rend() & { return view().rend(); }
  [[nodiscard]] auto rend() const& { return view().rend(); }
  [[nodiscard]] auto cbegin() const& { return begin(); }
  [[nodiscard]] auto cend() const& { return end(); }
  [[nodiscard]] auto crbegin() const& { return rbegin(); }
  [[nodiscard]] auto crend() const& { return rend(); }
  void begin() const&& = delete;
  void end() const&& = delete;
  void rbegin() const&& = delete;
  void rend() const&& = delete;
  void cbegin() const&& = delete;
  void cend() const&& = delete;
  void crbegin() const&& = delete;
  void crend() const&& = delete;
  ///@}

 private:
  friend Owner<Ts...>;
  friend access;

  storage_members(stream_on_device where, memory_resource* resource) noexcept
      : buffers_{buffer(sizeof(Ts), alignof(Ts), where, resource)...} {}

  [[nodiscard]] std::array<range, sizeof...(Ts)> ranges() const noexcept {
    std::array<range, sizeof...(Ts)> columns{};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i] = buffers_[i].elements();
    }
    return columns;
  }

  [[nodiscard]] std::array<target, sizeof...(Ts)> targets() noexcept {
    std::array<target, sizeof...(Ts)> columns{};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i] = {buffers_[i].elements(), &buffers_[i]};
    }
    return columns;
  }

  [[nodiscard]] Owner<Ts...> empty_like() const noexcept {
    Owner<Ts...> result;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      result.buffers_[i] = buffers_[i].empty_like();
    }
    return result;
  }

  void resize_and_initialize(const char* operation, std::size_t new_size) {
    resize_and_fill(operation, new_size, host_value<Ts>(std::in_place).get()...);
  }

  void resize_and_fill(const char* operation, std::size_t new_size, const Ts&... values) {
    const std::size_t old_size = size();
    detail::resize(operation, buffers_, new_size);
    if (new_size > old_size) {
      try {
        detail::fill(operation, access::targets(subspan(old_size, new_size - old_size)),
                     addresses_of(values...));
      } catch (...) {  // Even a launch can run out of memory, as CUDA loads the kernel.
        detail::resize(operation, buffers_, old_size);
        throw;
      }
    }
  }

  std::array<buffer, sizeof...(Ts)> buffers_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
