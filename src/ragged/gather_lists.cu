// `ragged::gather_from`. A block finds where each entry of one tile comes from, and then copies it
// as any gather does. So it writes neighbouring units, and reads them as far as a list goes.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <lanewise/detail/kernels/ragged/entry_lists.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>

#include "core/position_checks.hpp"
#include "ragged/entry_indexer.hpp"
#include "ragged/list_sizing.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct list_place {
  std::int64_t start;
  std::int64_t end;
};

struct chosen_lists {
  const std::int64_t* offsets;
  position_list indices;

  LANEWISE_DEVICE_INLINE list_place operator[](std::size_t i) const {
    return {offsets[indices[i]], offsets[indices[i] + 1]};
  }
};

struct list_place_writer {
  std::int64_t* starts;
  std::int64_t* lengths;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, const list_place& place) const {
    starts[i] = place.start;
    lengths[i] = place.end - place.start;
  }
};

/// For one column.
struct list_copy_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  struct shared_storage {
    const std::byte* sources[entry_lists::block_entries];
  };

  entry_lists entries;
  const std::int64_t* starts = nullptr;  // Of each list, in the source.
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  unit_split split;
  int entries_at_once = 0;  // As many as `split` can divide the units of.

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * entry_lists::block_entries;
    entries.for_each(block, [&](std::size_t number, std::size_t entry) {
      shared.sources[entry - first] = source_of(number, entry);
    });
    block.barrier();
    const auto size = static_cast<int>(
        lesser<std::size_t>(entries.entry_count() - first, entry_lists::block_entries));
    for (int done = 0; done < size; done += entries_at_once) {
      std::byte* const own = to + bytes_for(first + done);
      copy_scattered<memory_space::global, true>(
          block, split, lesser(size - done, entries_at_once),
          [&](int i) { return own + i * split.element_bytes(); },
          [&](int i) { return shared.sources[done + i]; });
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t bytes_for(std::size_t count) const {
    return count * static_cast<unsigned>(split.element_bytes());
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE const std::byte* source_of(std::size_t number,
                                                                  std::size_t entry) const {
    return from + bytes_for(starts[number] + entry - entries.offsets[number]);
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const list_copy_kernel& kernel, const Block& block) {
  const auto [first, end] = block.share_of(kernel.entries.stretch_count);
  for (std::size_t stretch = first; stretch < end; ++stretch) {
    kernel.entries.for_each_part(
        stretch, [&](std::size_t number, std::size_t from, std::size_t to) {
          std::memcpy(kernel.to + kernel.bytes_for(from), kernel.source_of(number, from),
                      kernel.bytes_for(to - from));
        });
  }
}

void launch_list_copies(const call& caller, const entry_lists& entries, const std::int64_t* starts,
                        list<const range> targets, list<const range> sources) {
  launch_for_columns<list_copy_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    const unit_split split(targets[i].element_bytes,
                           alignment_bits(targets[i].data, sources[i].data));
    add(list_copy_kernel{entries, starts, targets[i].data, sources[i].data, split,
                         std::max(divisor::limit / split.units().value(), 1)},
        entries.block_count());
  });
}

}  // namespace

void gather_lists(const list_target& lists, list<const range> source, const positions& indices) {
  constexpr const char* operation = "ragged::gather_from";
  column_list inputs(source);
  inputs.push_back(indices);
  require_indices(operation, lists.columns, inputs, indices, list_count_of(source[0]));
  write_lists(operation, lists, inputs, [&](const call_frame& frame) {
    const loan starts = frame.borrow({indices.size, sizeof(std::int64_t)});
    const loan lengths = frame.borrow({indices.size, sizeof(std::int64_t)});
    launch_map(frame.caller(), indices.size,
               chosen_lists{reinterpret_cast<const std::int64_t*>(source[0].data),
                            position_list::of(indices)},
               list_place_writer{starts.data<std::int64_t>(), lengths.data<std::int64_t>()});
    list_sizing sizing(frame, lists, lengths.elements());
    if (sizing.entry_count() == 0) {
      sizing.launch_offsets();
    } else {
      const entry_indexer indexer(frame, sizing.entry_count(), stretch_entries);
      launch_list_copies(frame.caller(), {indexer.launch(sizing.launch_offsets())},
                         starts.data<std::int64_t>(), sizing.entries(),
                         {source.data() + 1, source.size() - 1});
    }
    sizing.commit();
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
