#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE

/// A thread's share of the indices below a count: `for (auto i : lanewise::grid_stride(n))`.
///
/// Neighbouring threads get neighbouring indices, and a launch of any shape visits each once.
/// On the host, the calling thread gets them all.
class grid_stride {
 public:
  /// Enough of an iterator for a range-based loop.
  class iterator {
   public:
    /// The index.
    LANEWISE_HOST_DEVICE std::size_t operator*() const noexcept { return index_; }

    /// Goes on to this thread's next index.
    LANEWISE_HOST_DEVICE iterator& operator++() noexcept {
      index_ += step_;
      return *this;
    }

    /// For the end of a loop, which a step may jump over.
    LANEWISE_HOST_DEVICE bool operator!=(const iterator& end) const noexcept {
      return index_ < end.index_;
    }

   private:
    friend grid_stride;
    LANEWISE_HOST_DEVICE iterator(std::size_t index, std::size_t step)
        : index_(index), step_(step) {}

    std::size_t index_;
    std::size_t step_;
  };

  /// A negative count gives no indices.
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  LANEWISE_HOST_DEVICE explicit grid_stride(Integer count) noexcept
      : count_(count > 0 ? static_cast<std::size_t>(count) : 0) {}

  ///@{
  /// The calling thread's indices.
  [[nodiscard]] LANEWISE_HOST_DEVICE iterator begin() const noexcept {
    const detail::thread_place thread = detail::own_thread();
    return {thread.number, thread.count};
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE iterator end() const noexcept { return {count_, 0}; }
  ///@}

 private:
  std::size_t count_;
};

LANEWISE_END_NAMESPACE
