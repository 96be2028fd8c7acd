// The CPU's way between columns and records. It takes a short strip of rows a member at a time, so
// that each inner loop knows its element's size, and yet all the columns stream together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/backend/cpu_prefetch.hpp>
#include <lanewise/detail/tile/unit_split.hpp>
#include <utility>

#include "movement/cpu_moves.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Some neighbouring records, and their columns.
template <direction Way, class Block>
class record_tile {
 public:
  record_tile(std::byte* records, int record_bytes, int rows, bool has_padding)
      : records_(records), record_bytes_(record_bytes), rows_(rows), has_padding_(has_padding) {}

  void add_member(std::byte* column, int bytes, int offset) {
    members_[count_++] = {column, bytes, offset};
  }

  /// With the rows from `first` on.
  void convert(std::size_t first) const {
    convert_rows([=](int i) { return first + i; },
                 [=](const member& own, int i, int size) {
                   expect_lines<Block>(own.column + (first + i) * own.bytes, size * own.bytes,
                                       tuning::cpu_lead_rows * own.bytes);
                 });
  }

  /// With the rows that start a list of `listed`.
  template <class Index>
  void convert(const Index* chosen, std::size_t listed) const {
    convert_rows([=](int i) { return std::size_t{chosen[i]}; },
                 [=](const member& own, int i, int size) {
                   const std::size_t later = i + tuning::cpu_lead_indices;
                   if (later + size <= listed) {
                     expect_rows(own, chosen + later, size);
                   }
                 });
  }

 private:
  struct member {
    std::byte* column;
    int bytes;
    int offset;
  };

  template <class Element>
  static LANEWISE_DEVICE_INLINE void move(Element element, std::byte* in_record,
                                          std::byte* in_column) {
    if constexpr (Way == direction::to_records) {
      element.move(in_record, static_cast<const std::byte*>(in_column));
    } else {
      element.move(in_column, static_cast<const std::byte*>(in_record));
    }
  }

  /// Prefetches each row, or the lines from the first to the last if those are fewer.
  template <class Index>
  static LANEWISE_DEVICE_INLINE void expect_rows(const member& own, const Index* chosen, int size) {
    const auto offset_of = [&](int i) { return std::size_t{chosen[i]} * own.bytes; };
    if (const std::size_t span = offset_of(size - 1) - offset_of(0);
        span / cpu_line_bytes < static_cast<std::size_t>(size)) {
      expect_lines<Block>(own.column, span + 1, offset_of(0));
      return;
    }
    for (int i = 0; i < size; ++i) {
      Block::expect_ahead(own.column, offset_of(i));
    }
  }

  template <class RowOf, class LookAhead>
  void convert_rows(RowOf row_of, LookAhead look_ahead) const {
    if (!converts_alike<2>(row_of) && !converts_alike<3>(row_of) && !converts_alike<4>(row_of)) {
      convert_in_strips(row_of, look_ahead);
    }
  }

  /// `look_ahead(member, first, size)` comes before each member's part of a strip.
  template <class RowOf, class LookAhead>
  void convert_in_strips(RowOf row_of, LookAhead look_ahead) const {
    const std::ptrdiff_t pitch = record_bytes_;
    if (Way == direction::to_records && has_padding_) {
      memset(records_, 0, rows_ * pitch);
    }

    for (int first = 0; first < rows_; first += tuning::cpu_strip_rows) {
      const int size = lesser(rows_ - first, tuning::cpu_strip_rows);
      std::byte* const strip = records_ + first * pitch;
      expect_lines<Block>(strip, size * pitch, tuning::cpu_lead_rows * pitch);
      for (const member own : list<const member>(members_, count_)) {
        look_ahead(own, first, size);
        with_element(own.bytes, [=](auto element) __attribute__((always_inline)) {
          std::byte* in_record = strip + own.offset;
          LANEWISE_UNROLL_ON_CPU
          for (int i = first; i < first + size; ++i, in_record += pitch) {
            move(element, in_record, own.column + row_of(i) * element.bytes);
          }
        });
      }
    }
  }

  /// A few small members of one size go a row at a time, which a compiler turns into vectors.
  template <int Count, class RowOf>
  [[nodiscard]] bool converts_alike(RowOf row_of) const {
    const int bytes = record_bytes_ / Count;
    const auto is_in_place = [&](const member& own) {
      return own.bytes == bytes && own.offset == (&own - members_) * bytes;
    };
    if (count_ != Count || record_bytes_ != Count * bytes || bytes > 8 || 8 % bytes != 0 ||
        !std::all_of(members_, members_ + Count, is_in_place)) {
      return false;
    }
    with_unit(bytes, [&](auto unit) {
      convert_alike<sizeof unit>(row_of, std::make_index_sequence<Count>{});
    });
    return true;
  }

  template <int Bytes, class RowOf, std::size_t... Is>
  void convert_alike(RowOf row_of, std::index_sequence<Is...> /*all*/) const {
    std::byte* const columns[] = {members_[Is].column...};
    std::byte* const own = records_;
    for (int i = 0, end = rows_; i < end; ++i) {
      const std::size_t row = row_of(i);
      (move(sized_element<Bytes>{}, own + (i * sizeof...(Is) + Is) * Bytes,
            columns[Is] + row * Bytes),
       ...);
    }
  }

  std::byte* records_;
  int record_bytes_;
  int rows_;
  bool has_padding_;
  int count_ = 0;
  member members_[max_interleaved_columns];
};

}  // namespace detail
LANEWISE_END_NAMESPACE
