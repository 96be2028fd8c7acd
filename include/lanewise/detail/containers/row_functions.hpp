// The operations that call a user's function on each row: checks the types, and picks the kernel.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <lanewise/detail/abi/functions.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/record_probe.hpp>
#include <lanewise/detail/types/user_function.hpp>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/functions/for_each_index.hpp>
#include <lanewise/detail/kernels/functions/generate.hpp>
#include <lanewise/detail/kernels/functions/transform.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class... Ts, class Function>
void launch_in_place(const call& caller, list<const range> columns, const Function& function);

template <layout Layout, input_form Form, class... Outputs, class... Inputs, class Function>
void launch_transform(const call& caller, type_list<Outputs...> outputs,
                      type_list<Inputs...> inputs, list<const range> operands,
                      const Function& function);

template <layout Layout, class... Ts, class Function>
void launch_generate(const call& caller, list<const range> columns, const Function& function);

template <class Function>
void launch_for_each_index(const call& caller, std::size_t count, const Function& function);

/// Whether `Function` gives a table its row as a record, and not as a tuple.
template <layout Layout, class Function, class... Inputs>
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the argument of `Layout` for one.
constexpr bool gives_record = Layout == layout::table && shows_result_type<Function> &&
                              !is_tuple<call_result<Function, const Inputs&...>>;

template <layout Layout, class Function, class... Outputs, class... Inputs>
constexpr bool can_transform(type_list<Outputs...> /*outputs*/, type_list<Inputs...> /*inputs*/) {
  // NOLINTNEXTLINE(bugprone-branch-clone): only the first fault is to be reported.
  if constexpr (!can_compute_in<Outputs...>()) {
    return false;
  } else if constexpr (!can_call_on_rows<Function, const Inputs&...>()) {
    return false;
  } else if constexpr (gives_record<Layout, Function, Inputs...>) {
    constexpr bool fits = is_record_of<call_result<Function, const Inputs&...>, Outputs...>();
    static_assert(fits,
                  "lanewise: for a table the function must return a cuda::std::tuple, or a "
                  "record whose members are the columns' types in order.");
    return fits;
  } else {
    return true;
  }
}

/// Throws `std::invalid_argument` if the function's result only looks like a record of the outputs.
template <layout Layout, class Function, class... Outputs, class... Inputs>
void require_plain_result([[maybe_unused]] const char* operation, type_list<Outputs...> /*outputs*/,
                          type_list<Inputs...> /*inputs*/) {
  if constexpr (gives_record<Layout, Function, Inputs...>) {
    require_record_of<call_result<Function, const Inputs&...>, Outputs...>(operation);
  }
}

template <class Target, class Function, class... Inputs>
void transform_into(Target& destination, const Function& function, const Inputs&... inputs) {
  static_assert(sizeof...(Inputs) > 0 && ((traits_of<Inputs>::kind != layout::none) && ...),
                "lanewise: transform_from takes a function, and then containers or views.");
  using input_types = decltype((column_types_of<Inputs>{} + ... + type_list<>{}));
  constexpr layout kind = traits_of<Target>::kind;
  if constexpr (can_transform<kind, Function>(column_types_of<Target>{}, input_types{})) {
    require_plain_result<kind, Function>("transform_from", column_types_of<Target>{},
                                         input_types{});
    const auto read = concatenate(access::ranges(inputs)...);
    run_on_rows("transform_from", destination.stream(), access::targets(destination), read[0].size,
                read, [&](const call& caller, list<const range> operands) {
                  launch_transform<kind, std::max({form_of<Inputs>...})>(
                      caller, column_types_of<Target>{}, input_types{}, operands, function);
                });
  }
}

template <layout Layout, class... Ts, class Function>
void generate_rows(std::array<target, sizeof...(Ts)> targets, std::size_t size,
                   const Function& function) {
  constexpr bool takes_index = can_call<Function, const std::size_t&>;
  static_assert(takes_index, "lanewise: generate's function must take a row's index.");
  if constexpr (takes_index) {
    if constexpr (can_transform<Layout, Function>(type_list<Ts...>{}, type_list<std::size_t>{})) {
      require_plain_result<Layout, Function>("generate", type_list<Ts...>{},
                                             type_list<std::size_t>{});
      run_on_rows("generate", targets[0].where.stream, targets, size, {},
                  [&](const call& caller, list<const range> columns) {
                    launch_generate<Layout, Ts...>(caller, columns, function);
                  });
    }
  }
}

template <class... Ts, class Function>
void for_each_row(const std::array<range, sizeof...(Ts)>& columns, const Function& function) {
  constexpr std::array is_input{std::is_const_v<Ts>...};
  std::array<target, sizeof...(Ts)> targets{};
  std::array<range, sizeof...(Ts)> inputs{};
  std::size_t target_count = 0;
  std::size_t input_count = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    (is_input[i] ? inputs[input_count++] : targets[target_count++]) = columns[i];
  }
  if constexpr (can_call_on_rows<Function, Ts&...>()) {
    run_on_rows("for_each", columns[0].where.stream, {targets.data(), target_count},
                columns[0].size, {inputs.data(), input_count},
                [&](const call& caller, list<const range> /*sorted*/) {
                  launch_in_place<Ts...>(caller, columns, function);
                });
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
