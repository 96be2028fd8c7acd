// Trailing arguments that change how a call works.
#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE

struct no_init_t {
  explicit no_init_t() = default;
};

struct unchecked_t {
  explicit unchecked_t() = default;
};

struct random_order_t {
  explicit random_order_t() = default;
};

/// Asks a constructor or `resize` to leave new elements unspecified, which launches nothing.
inline constexpr no_init_t no_init{};

/// Skips the check of indices or offsets, so the call does not wait. Bad ones are then undefined.
inline constexpr unchecked_t unchecked{};

/// Lets `gather_from` borrow up to the source's size, to be faster on scattered indices.
inline constexpr random_order_t random_order{};

LANEWISE_END_NAMESPACE
