// Room for one element on the host, where it may be larger than the stack.
#pragma once

#include <lanewise/detail/backend/bytes.hpp>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
class host_value {
  static constexpr bool is_large = sizeof(T) > 4096;

 public:
  /// A `T` that is yet to be written.
  host_value() {
    if constexpr (is_large) {
      room_ = std::make_unique<uninitialized<T>>();
    }
  }

  /// `T(arguments...)`.
  template <class... Arguments>
  explicit host_value(std::in_place_t /*tag*/, const Arguments&... arguments) : host_value() {
    new (address()) T(arguments...);
  }

  [[nodiscard]] void* address() noexcept { return std::addressof(get()); }

  [[nodiscard]] T& get() noexcept {
    if constexpr (is_large) {
      return room_->value;
    } else {
      return room_.value;
    }
  }

 private:
  std::conditional_t<is_large, std::unique_ptr<uninitialized<T>>, uninitialized<T>> room_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
