// Things that are slow to make, kept between their uses. Any thread may take one or put one back.
#pragma once

#include <array>
#include <lanewise/detail/backend/config.hpp>
#include <mutex>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Item>
class spares {
 public:
  /// The one that was put back last, or else what `make()` gives.
  template <class Make>
  Item take(Make make) {
    std::unique_lock lock(mutex_);
    if (items_.empty()) {
      lock.unlock();
      return make();
    }
    Item item = std::move(items_.back());
    items_.pop_back();
    return item;
  }

  void put(Item item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
  }

  std::vector<Item> take_all() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<Item> items_;
};

/// Memory, by the power of two that is its size.
using spare_blocks = std::array<spares<void*>, 64>;

template <class Free>
void free_all(spare_blocks& blocks, Free free) {
  for (spares<void*>& of_one_size : blocks) {
    for (void* const block : of_one_size.take_all()) {
      free(block);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
