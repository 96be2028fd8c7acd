#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE

struct no_init_t {
  explicit no_init_t() = default;
};

/// Asks a constructor or `resize` to leave new elements unspecified, which launches nothing.
inline constexpr no_init_t no_init{};

LANEWISE_END_NAMESPACE
