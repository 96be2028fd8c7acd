#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/bytes.hpp>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Deals out the parts of one loan.
class scratch_layout {
 public:
  /// Calls `lay_out(layout)` twice: to find the size, and then for the addresses.
  template <class LayOut>
  static loan borrow(const call_frame& frame, LayOut lay_out) {
    scratch_layout trial(nullptr);
    lay_out(trial);
    loan room = frame.borrow(trial.used_);
    scratch_layout real(room.data());
    lay_out(real);
    return room;
  }

  template <class T>
  T* take(std::size_t count) {
    return reinterpret_cast<T*>(column_like({nullptr, 0, sizeof(T), {}}, count).data);
  }

  /// It is aligned as any type of the model's size may need.
  range column_like(const range& model, std::size_t count) {
    const std::size_t alignment = model.element_bytes & -model.element_bytes;
    const std::size_t start = round_up(used_, least_alignment);
    const std::size_t slack = alignment > least_alignment ? alignment : 0;
    used_ = start + slack + count * model.element_bytes;
    std::byte* const data = memory_ != nullptr ? memory_ + start : nullptr;
    return {data + distance_to(data, static_cast<int>(alignment)), count, model.element_bytes, {}};
  }

  /// A column like each of the models.
  template <class Column>
  column_list columns_like(list<Column> models, std::size_t count) {
    column_list columns;
    for (const range& model : models) {
      columns.push_back(column_like(model, count));
    }
    return columns;
  }

 private:
  explicit scratch_layout(std::byte* memory) : memory_(memory) {}

  std::byte* memory_;
  std::size_t used_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
