// The members that only `device_span` and `soa_span` have: their stream, and ways to walk them.
#pragma once

#include <thrust/iterator/reverse_iterator.h>

#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/backend/thrust_reverse_pointer.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/reversed_view.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <template <class...> class View, template <class...> class Owner, class... Ts>
class view_members {
 public:
  /// Whether the size is 0.
  [[nodiscard]] LANEWISE_HOST_DEVICE bool empty() const noexcept { return self().size() == 0; }

  /// Where its operations run.
  [[nodiscard]] stream_ref stream() const noexcept {
    return access::ranges(self())[0].where.stream;
  }

  /// Waits for the work on the view's stream.
  void synchronize() const { detail::synchronize(access::ranges(self())); }

  ///@{
  /// Thrust iterators. They carry no stream.
  [[nodiscard]] auto cbegin() const { return View<const Ts...>(self()).begin(); }
  [[nodiscard]] auto cend() const { return View<const Ts...>(self()).end(); }
  [[nodiscard]] auto rbegin() const { return thrust::make_reverse_iterator(self().end()); }
  [[nodiscard]] auto rend() const { return thrust::make_reverse_iterator(self().begin()); }
  [[nodiscard]] auto crbegin() const { return thrust::make_reverse_iterator(cend()); }
  [[nodiscard]] auto crend() const { return thrust::make_reverse_iterator(cbegin()); }
  ///@}

  /// A view that reads these elements backwards, and moves nothing.
  [[nodiscard]] reversed_view<View<Ts...>> reversed() const noexcept {
    return access::make<reversed_view<View<Ts...>>>(self());
  }

 private:
  friend View<Ts...>;
  friend access;
  view_members() = default;

  [[nodiscard]] auto empty_like() const noexcept {
    return access::make<Owner<std::remove_const_t<Ts>...>>(access::ranges(self())[0].where,
                                                           nullptr);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE const View<Ts...>& self() const noexcept {
    return static_cast<const View<Ts...>&>(*this);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
