// The containers that every operation of the catalogue works on.
//
// Their contents repeat every `period` rows. Where an operation's result does too, one short run on
// a single stream is the reference for a run of any length, under any conditions. Any other
// operation says where each of its rows comes from.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <tuple>
#include <vector>

namespace guarantees {

/// No power of two is a multiple of it, so an index that wraps finds other data.
inline constexpr std::size_t period = 3 * 251;

struct record {
  std::uint8_t flags;
  std::uint16_t count;
};

using table = lanewise::soa<std::uint8_t, std::uint16_t>;

inline constexpr std::size_t offsets_per_period = 4;

/// Rows that are too long for a tile of records or of segments. It has three for each period.
using wide_element = std::array<std::uint16_t, 550>;
using wide_table = lanewise::soa<double, wide_element>;
inline constexpr std::size_t wide_rows_per_period = 3;

using byte_array = lanewise::device_array<std::uint8_t>;
using float_array = lanewise::device_array<float>;

/// It starts with a list for each segment.
using list_table = lanewise::ragged<std::uint32_t>;

/// It has room for a mark and a row of the table, for each of the rows.
using marked_population = lanewise::population<std::uint8_t, std::uint8_t, std::uint16_t>;

/// Which containers an operation uses: first those that it may write, and then its inputs.
enum part : unsigned char {
  target,
  records,
  flat,
  result,
  wide_target,
  positions,
  sums,  ///< One for each segment.
  cells,
  lists,
  grid,  ///< Each use starts by emptying this and the next, so they are never compared.
  people,
  source,
  wide_source,
  source_records,
  source_lists,
  numbers,
  marks,  ///< Every third is set, from the first.
  indices,
  offsets
};
using part_set = std::bitset<offsets + 1>;

struct setting {
  std::size_t periods = 1;
  lanewise::stream_ref target_stream = {};
  lanewise::stream_ref input_stream = target_stream;
  lanewise::memory_resource* resource = nullptr;
  part_set parts = part_set().set();  ///< The others stay empty.
};

/// What is in the containers that may be written, and what was returned.
struct outcome {
  std::vector<std::vector<std::uint8_t>> columns;
  std::vector<double> values;

  bool operator==(const outcome& other) const {
    return columns == other.columns && values == other.values;
  }
};

class operands {
 public:
  explicit operands(const setting& chosen);

  /// These give the containers their starting contents, without waiting.
  void load_targets();
  void load_inputs();

  /// Other contents, that are still valid indices and offsets.
  void spoil_inputs();
  void destroy_inputs();

  /// Leaves the targets one row at most, and no more capacity.
  void cramp_targets();

  [[nodiscard]] outcome read() const;

  /// Whether this is what `reference`, of one period, comes to over all the periods. If `adds_up`
  /// the values grow with them. It compares on the device, so it serves any length.
  [[nodiscard]] bool repeats(const outcome& reference, bool adds_up) const;

  /// Whether `target` has `count` rows, of which row `i` is its starting row `origin(i)`. From
  /// `size()` on, that counts the rows of `source`. Defined in starting_rows.hpp.
  template <class Origin>
  [[nodiscard]] bool holds_rows(std::size_t count, Origin origin) const;

  /// Whether `positions` holds `origin(i)` for each `i` below `count`. Likewise.
  template <class Origin>
  [[nodiscard]] bool holds_positions(std::size_t count, Origin origin) const;

  /// The address and the capacity of each column that may be written.
  [[nodiscard]] std::vector<std::pair<const void*, std::size_t>> storage() const;

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] lanewise::stream_ref input_stream() const { return input_stream_; }

  /// Notes that `Part` is used.
  template <part Part>
  auto& get() {
    used.set(Part);
    return std::get<Part>(containers_);
  }

  part_set used;
  std::vector<double> returned;

 private:
  [[nodiscard]] std::vector<lanewise::device_span<const std::uint8_t>> written_bytes() const;
  [[nodiscard]] std::vector<double> values() const;

  std::size_t size_;
  lanewise::stream_ref input_stream_;
  std::tuple<table, lanewise::device_array<record>, byte_array,
             lanewise::device_array<std::int64_t>, wide_table,
             lanewise::device_array<std::uint64_t>, float_array, float_array, list_table,
             lanewise::fixed_point_array<float>, marked_population, table, wide_table,
             lanewise::device_array<record>, list_table, float_array, byte_array,
             lanewise::device_array<std::uint64_t>, lanewise::device_array<std::int64_t>>
      containers_;
};

}  // namespace guarantees
