// A list of columns that is built during a call. The usual few need no heap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/bytes.hpp>
#include <new>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class column_list {
 public:
  column_list() = default;

  template <class Column>
  explicit column_list(list<Column> columns) {
    append(columns);
  }

  /// `count` rows of each, from `offset`.
  column_list(list<const range> columns, std::size_t offset, std::size_t count) {
    for (const range& column : columns) {
      push_back(column.part(offset, count));
    }
  }

  template <class Column>
  void append(list<Column> columns) {
    for (const range& column : columns) {
      push_back(column);
    }
  }

  void push_back(const range& column) {
    if (size_ < few) {
      new (&few_.value[size_]) range(column);
    } else {
      if (size_ == few) {
        many_.assign(few_.value, few_.value + few);
      }
      many_.push_back(column);
    }
    ++size_;
  }

  [[nodiscard]] const range* data() const noexcept {
    return size_ <= few ? few_.value : many_.data();
  }
  [[nodiscard]] range* data() noexcept { return size_ <= few ? few_.value : many_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  const range& operator[](std::size_t index) const noexcept { return data()[index]; }

 private:
  static constexpr std::size_t few = 16;

  uninitialized<range[few]> few_;
  std::vector<range> many_;
  std::size_t size_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
