#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "movement/launchers.hpp"
#include "row_sets/named_rows.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Gives one more than an index that is in the set or not below `limit`, and otherwise zero.
struct set_lookup {
  std::uint32_t* bits;
  index_table table;
  std::uint64_t limit;
  bool adds;

  LANEWISE_DEVICE_INLINE std::uint64_t operator()(std::uint64_t index) const {
    if (index >= limit) {
      return adds ? limit + 1 : 0;
    }
    if (bits == nullptr) {
      return table.find(index, adds).was_there ? index + 1 : 0;
    }
    std::uint32_t* const word = bits + index / 32;
    const std::uint32_t bit = 1U << index % 32;
    return ((adds ? atomic_or(word, bit) : *word) & bit) != 0 ? index + 1 : 0;
  }
};

}  // namespace

named_rows::named_rows(const call_frame& frame, std::size_t count, std::size_t size)
    : caller_(frame.caller()), size_(size) {
  const std::size_t slot_count = index_table::slots_for(count);
  const std::size_t word_count = lesser(size / 64 + 1, slot_count);
  const std::size_t bytes = word_count * sizeof(std::uint64_t);
  words_ = frame.borrow(bytes);
  auto* const words = launch_zero<std::uint64_t>(caller_, words_.data(), bytes);
  if (word_count < slot_count) {
    bits_ = reinterpret_cast<std::uint32_t*>(words);
  } else {
    table_ = {words, slot_count};
  }
}

std::optional<std::uint64_t> named_rows::look_up(range indices, bool adds) const {
  std::uint64_t found = 0;
  const auto launch = [&](const call& caller, const reduce_job& job) {
    with_type_of_size<std::uint32_t, std::uint64_t>(indices.element_bytes, [&](auto index) {
      launch_reduce<decltype(index)>(caller, job, found, maximum{},
                                     set_lookup{bits_, table_, size_, adds}, init_use::counted);
    });
  };
  indices.where.stream = caller_.stream;
  reduce_to_host(caller_.operation, {{&indices, 1}, &found, sizeof found, sizeof found, launch});
  return found > 0 ? std::optional(found - 1) : std::nullopt;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
