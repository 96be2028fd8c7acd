// What one lane does for a segment: it loads and folds its share, or writes the result.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/cells/tuning.hpp>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct plain_store {
  template <class Total>
  LANEWISE_DEVICE_INLINE void operator()(void* result, const Total& total) const {
    *static_cast<Total*>(result) = total;
  }
};

/// `Fold` is an `operator_fold`. `IsPlainSum` says that it adds up numbers of 4 or 8 bytes that lie
/// side by side, which takes far fewer instructions.
template <class Element, class Fold, class Store, bool IsPlainSum>
struct segment_reader {
  using element_type = Element;
  using total = typename Fold::total;

  static constexpr bool is_plain_sum = IsPlainSum;
  static constexpr int element_bytes = sizeof(Element);
  static constexpr int chunk_size = chunk_size_for(sizeof(Element), sizeof(total));
  static constexpr int items = tuning::segment_items;

  /// How many times `items` a lane has in flight.
  static constexpr int depth = IsPlainSum ? tuning::segment_lane_bytes / items / element_bytes : 1;

  segment_job job;
  Fold how;
  Store store;

  /// A lane's part of `size` elements, which is every `Width`-th, and at least one
  /// unless it is a plain sum.
  template <int Width>
  [[nodiscard]] LANEWISE_DEVICE_INLINE total fold_share(const std::byte* first, int size) const {
    if constexpr (Width < warp_lanes) {
      return fold_items<Width>(first, size);
    } else if constexpr (IsPlainSum) {  // The same order, with more loads in flight.
      constexpr int step = items * Width;
      total sum = how.map(0, filler());
      LANEWISE_NO_UNROLL
      for (int done = 0; done < size; done += depth * step) {
        LANEWISE_UNROLL
        for (int more = 0; more < depth * step; more += step) {
          sum = how(sum, fold_items<Width>(at(first, done + more), size - done - more));
        }
      }
      return sum;
    } else {
      total sum = how.init;  // Only to have a value.
      LANEWISE_NO_UNROLL
      for (int done = 0; done < size; done += items * Width) {
        const total part = fold_items<Width>(at(first, done), size - done);
        sum = done == 0 ? part : how(sum, part);
      }
      return sum;
    }
  }

  /// The first `items` of such a part.
  template <int Width>
  [[nodiscard]] LANEWISE_DEVICE_INLINE total fold_items(const std::byte* first, int size) const {
    const auto item = [&](int i) -> decltype(auto) {
      return read_element(*reinterpret_cast<const Element*>(at(first, i * Width)));
    };
    const auto fold = [&](auto element) {
      total sum = how.map(0, element(0));
      LANEWISE_UNROLL
      for (int i = 1; i < items; ++i) {
        if (IsPlainSum || i * Width < size) {
          sum = how(sum, how.map(0, element(i)));
        }
      }
      return sum;
    };

    if constexpr (sizeof(Element) > word_bytes) {
      return fold(item);
    } else {
      uninitialized<Element> held[items];  // All are in flight before the first is used.
      LANEWISE_UNROLL
      for (int i = 0; i < items; ++i) {
        new (held + i) Element((i == 0 && !IsPlainSum) || i * Width < size ? item(i) : filler());
      }
      return fold([&](int i) -> const Element& { return held[i].value; });
    }
  }

  /// Stands for a missing item, whose register would otherwise be taken for the whole kernel.
  static LANEWISE_DEVICE_INLINE Element filler() {
    if constexpr (IsPlainSum) {
      return -Element{0};  // Adding it changes no bit.
    } else {
      const std::byte zeros[sizeof(Element)] = {};
      return from_bytes<Element>(zeros);
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE const std::byte* at(const std::byte* first,
                                                           int index) const {
    return first + index * (IsPlainSum ? std::ptrdiff_t{sizeof(Element)} : job.elements.pitch);
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::byte* result_at(std::byte* first, int index) const {
    return first + index * (IsPlainSum ? std::ptrdiff_t{sizeof(total)} : job.results.pitch);
  }

  LANEWISE_DEVICE_INLINE void finish(std::byte* result, const total& sum) const {
    store(result, how(how.init, sum));
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
