// What the checks that members.cmake writes are made of.
#pragma once

#include <lanewise/lanewise.hpp>
#include <type_traits>

namespace manual {

using device_array = lanewise::device_array<int>;
using device_span = lanewise::device_span<int>;
using soa = lanewise::soa<int, float>;
using soa_span = lanewise::soa_span<int, float>;
using column_set = lanewise::column_set;
using field_span = lanewise::field_span<int>;
using reversed_view = lanewise::reversed_view<device_span>;
using ragged = lanewise::ragged<int>;
using population = lanewise::population<int>;

template <class... Bases>
struct joined : Bases... {};

}  // namespace manual

/// Defines `has_name<T>`. A name is ambiguous in a class with two bases that have it, which holds
/// for templates and overloads too.
#define MEMBER(name)                                                                           \
  struct with_##name {                                                                         \
    int name;                                                                                  \
  };                                                                                           \
  template <class T, class = void>                                                             \
  constexpr bool has_##name = true;                                                            \
  template <class T>                                                                           \
  constexpr bool has_##name<T, std::void_t<decltype(&manual::joined<T, with_##name>::name)>> = \
      false;
