// Trailing arguments that change how a call works.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE

/// The type of `no_init`.
struct no_init_t {
  explicit no_init_t() = default;
};

/// The type of `unchecked`.
struct unchecked_t {
  explicit unchecked_t() = default;
};

/// The type of `random_order`.
struct random_order_t {
  explicit random_order_t() = default;
};

/// The type of `any_order`.
struct any_order_t {
  explicit any_order_t() = default;
};

/// The type of `low_memory`.
struct low_memory_t {
  explicit low_memory_t() = default;
};

/// Asks a constructor or `resize` to leave new elements unspecified, which launches nothing.
inline constexpr no_init_t no_init{};

/// Skips the check of indices, offsets or keys, so the call does not wait. Bad ones are then
/// undefined, and so is a scatter that names a row twice.
inline constexpr unchecked_t unchecked{};

/// Says that indices are scattered, so that a call may borrow up to the table's size to be faster.
inline constexpr random_order_t random_order{};

/// Lets `remove_if` leave the other rows in an order that depends on the selection alone, so that
/// few need move.
inline constexpr any_order_t any_order{};

/// Holds `permute` and the sorts to borrowing one column, besides the room for their keys.
inline constexpr low_memory_t low_memory{};

LANEWISE_END_NAMESPACE
