// Assigns what a user's function gives for each row's index. It is a `for_each` that tells the
// index from the row's address.
#pragma once

#include <cstddef>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <lanewise/detail/kernels/functions/transform.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Function, layout Layout, class First, class... Rest>
struct generation {
  assignment<Function, Layout, type_list<First, Rest...>, type_list<std::size_t>> assign;
  const std::byte* origin;

  LANEWISE_DEVICE void operator()(First& first, Rest&... rest) {
    const auto offset = static_cast<std::size_t>(&reinterpret_cast<std::byte&>(first) - origin);
    assign(first, rest..., offset / sizeof(First));
  }
};

template <layout Layout, class... Ts, class Function>
void launch_generate(const call& caller, list<const range> columns, const Function& function) {
  launch_for_each<true, Ts...>(caller, columns,
                               generation<Function, Layout, Ts...>{{function}, columns[0].data});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
