// Assigns what a user's function gives for each row's index. It is a `for_each` that tells the
// index from the row's address.
#pragma once

#include <cstddef>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <lanewise/detail/kernels/functions/transform.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Function, layout Layout, class First, class... Rest>
struct generation {
  assignment<Function, Layout, type_list<First, Rest...>, type_list<std::size_t>> assign;
  const std::byte* origin;

  LANEWISE_DEVICE_INLINE void operator()(First& first, Rest&... rest) {
    const auto offset = static_cast<std::size_t>(&reinterpret_cast<std::byte&>(first) - origin);
    assign(first, rest..., offset / sizeof(First));
  }
};

/// A CPU's compiler would not see through that, and so not use vectors.
template <class Function, layout Layout, class... Ts, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(
    const for_each_kernel<generation<Function, Layout, Ts...>, true, Ts...>& kernel,
    const Block& block) {
  for_each_own_row(kernel, block, kernel.size, [](const auto& own, std::size_t row) {
    auto assign = own.function.assign;
    own.with_row(
        row, [&](Ts&... elements) { assign(elements..., row); }, std::index_sequence_for<Ts...>{});
  });
}

template <layout Layout, class... Ts, class Function>
void launch_generate(const call& caller, list<const range> columns, const Function& function) {
  launch_for_each<true, Ts...>(caller, columns,
                               generation<Function, Layout, Ts...>{{function}, columns[0].data});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
