// Every operation on mixed columns and their records, over layouts, lengths, offsets and indices.
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>

#include "records/gather_plan.hpp"
#include "support/checks.hpp"
#include "support/guarded.hpp"

BOOST_AUTO_TEST_SUITE(records_property)

namespace {

namespace detail = lanewise::detail;
using support::blob;
using support::byte_string;
using support::guarded;

using columns = std::deque<guarded>;

enum class action : unsigned char {
  interleave,
  deinterleave,
  pack,
  unpack,
  gather,
  gather_by_records,
  copy,
  reverse
};

struct operands {
  columns table;
  columns other;
  guarded records;
  guarded indices;
  bool has_wide_indices;
};

struct member {
  std::size_t offset;
  std::size_t bytes;
  std::size_t alignment;
};

/// One kind of record, behind one signature so that the checks are compiled once.
struct layout {
  std::size_t bytes;
  std::size_t alignment;
  std::vector<member> members;
  void (*run)(action what, operands& on);
};

template <class... Ts, std::size_t... Is>
lanewise::soa_span<Ts...> view_of(columns& table, std::index_sequence<Is...> /*all*/) {
  return {table[Is].as<Ts>()...};
}

/// The route that `random_order` takes for a table far larger than these.
template <class Table, class Indices>
void gather_by_records(const Table& target, const Table& source, const Indices& indices) {
  const detail::gather_plan plan(detail::access::ranges(target), detail::access::ranges(source));
  if (plan.offsets.empty() || indices.empty()) {
    target.gather_from(source, indices, lanewise::random_order);
    return;
  }
  lanewise::device_array<std::byte> scratch(source.size() * plan.record_bytes, lanewise::no_init);
  const auto rows = detail::position_list::of(detail::access::ranges(indices)[0]);
  plan.launch({"gather_from", {}}, scratch.data(), {detail::indexed::source, rows});
}

template <class Record, class... Ts>
void run(action what, operands& on) {
  const auto table = view_of<Ts...>(on.table, std::index_sequence_for<Ts...>{});
  const auto other = view_of<Ts...>(on.other, std::index_sequence_for<Ts...>{});
  const auto records = on.records.as<Record>();
  const auto with = [&](auto indices) {
    switch (what) {
      case action::interleave:
        return records.interleave_from(other);
      case action::deinterleave:
        return other.deinterleave_from(records);
      case action::pack:
        return records.pack_from(table, indices);
      case action::unpack:
        return table.unpack_from(records, indices);
      case action::gather:
        return other.gather_from(table, indices);
      case action::gather_by_records:
        return gather_by_records(other, table, indices);
      case action::copy:
        return other.copy_from(table.subspan(0, other.size()));
      case action::reverse:
        return other.copy_from(other.reversed());
    }
  };
  on.has_wide_indices ? with(on.indices.as<std::uint64_t>()) : with(on.indices.as<std::int32_t>());
}

template <class Record, class... Ts>
layout layout_of(const std::array<std::size_t, sizeof...(Ts)>& offsets) {
  std::size_t next = 0;
  return {sizeof(Record),
          alignof(Record),
          {member{offsets[next++], sizeof(Ts), alignof(Ts)}...},
          run<Record, Ts...>};
}

template <class T, std::size_t... Is>
layout uniform(std::index_sequence<Is...> /*columns*/) {
  return layout_of<std::array<T, sizeof...(Is)>, std::conditional_t<Is == 0, T, T>...>(
      {Is * sizeof(T)...});
}

template <class A, class B, class C, class D>
layout mixed() {
  struct record {
    A a;
    B b;
    C c;
    D d;
  };
  return layout_of<record, A, B, C, D>(
      {0, offsetof(record, b), offsetof(record, c), offsetof(record, d)});
}

template <std::size_t Bytes>
struct alignas(Bytes) aligned {
  blob<Bytes> bytes;
};

const std::vector<layout>& every_layout() {
  using std::make_index_sequence;
  static const std::vector<layout> all{
      uniform<float>(make_index_sequence<1>{}),
      uniform<float>(make_index_sequence<7>{}),
      uniform<double>(make_index_sequence<16>{}),
      uniform<char>(make_index_sequence<3>{}),
      uniform<std::int16_t>(make_index_sequence<32>{}),
      mixed<std::array<double, 3>, aligned<16>, int, std::uint8_t>(),
      mixed<char, double, std::int16_t, blob<3>>(),
      mixed<blob<5>, blob<12>, blob<200>, blob<7>>(),
      mixed<char, aligned<256>, blob<501>, float>(),
      uniform<double>(make_index_sequence<2>{}),
      uniform<std::int16_t>(make_index_sequence<4>{}),
      uniform<blob<31>>(make_index_sequence<32>{}),
      mixed<char, blob<40001>, double, std::int16_t>()};  // Too large for any tile.
  return all;
}

class trial {
 public:
  /// `count` of a table's `size` rows are chosen, each once.
  trial(const layout& kind, std::size_t size, std::size_t count, std::mt19937_64& random)
      : kind_(kind),
        random_(random),
        rows_(choose(size, count)),
        is_wide_(random() % 2 == 0),
        on_{{},
            {},
            {noise(count * kind.bytes), offset_for(kind.alignment)},
            {index_bytes(), offset_for(8)},
            is_wide_} {
    for (const member& each : kind.members) {
      table_.push_back(noise(size * each.bytes));
      on_.table.emplace_back(table_.back(), offset_for(each.alignment));
      on_.other.emplace_back(noise(count * each.bytes), offset_for(each.alignment));
    }
  }

  void check() {
    const auto in_order = support::counting<std::size_t>(rows_.size());
    for (const action gather : {action::gather, action::gather_by_records}) {
      kind_.run(action::copy, on_);
      require_other(in_order, "copy_from");
      kind_.run(gather, on_);
      require_other(rows_, "gather_from");
    }
    kind_.run(action::interleave, on_);
    BOOST_TEST_REQUIRE(on_.records.holds(records_of(rows_)), "interleave_from");
    kind_.run(action::reverse, on_);
    require_other(support::reversed(rows_), "copy_from a reversed view");

    on_.records.as<std::byte>().fill(std::byte{0xff});
    kind_.run(action::pack, on_);
    BOOST_TEST_REQUIRE(on_.records.holds(records_of(rows_)), "pack_from");
    kind_.run(action::deinterleave, on_);
    require_other(rows_, "deinterleave_from");
    check_unpack();
  }

 private:
  void check_unpack() {
    const byte_string records = noise(rows_.size() * kind_.bytes);
    on_.records.as<std::byte>().copy_from_host(records.data(), records.size());
    kind_.run(action::unpack, on_);
    for (std::size_t c = 0; c < table_.size(); ++c) {
      const member& each = kind_.members[c];
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        std::copy_n(&records[i * kind_.bytes + each.offset], each.bytes,
                    &table_[c][rows_[i] * each.bytes]);
      }
      BOOST_TEST_REQUIRE(on_.table[c].holds(table_[c]), "unpack_from, column " << c);
    }
  }

  void require_other(const std::vector<std::size_t>& rows, const char* operation) const {
    for (std::size_t c = 0; c < table_.size(); ++c) {
      BOOST_TEST_REQUIRE(
          on_.other[c].holds(support::gathered(table_[c], kind_.members[c].bytes, rows)),
          operation << ", column " << c);
    }
  }

  /// The padding is zero.
  [[nodiscard]] byte_string records_of(const std::vector<std::size_t>& rows) const {
    byte_string records(rows.size() * kind_.bytes);
    for (std::size_t c = 0; c < table_.size(); ++c) {
      const member& each = kind_.members[c];
      for (std::size_t i = 0; i < rows.size(); ++i) {
        std::copy_n(&table_[c][rows[i] * each.bytes], each.bytes,
                    &records[i * kind_.bytes + each.offset]);
      }
    }
    return records;
  }

  std::vector<std::size_t> choose(std::size_t size, std::size_t count) {
    auto rows = support::counting<std::size_t>(size);
    std::shuffle(rows.begin(), rows.end(), random_);
    rows.resize(count);
    return rows;
  }

  [[nodiscard]] byte_string index_bytes() const {
    return is_wide_ ? support::bytes_of(rows_)
                    : support::bytes_of(std::vector<std::int32_t>(rows_.begin(), rows_.end()));
  }

  byte_string noise(std::size_t bytes) { return support::random_bytes(bytes, random_); }

  /// Half are aligned to a line, so that the widest units get their turn.
  std::size_t offset_for(std::size_t alignment) {
    return random_() % 2 * (random_() % 128 / alignment * alignment);
  }

  const layout& kind_;
  std::mt19937_64& random_;
  std::vector<std::size_t> rows_;
  bool is_wide_;
  std::vector<byte_string> table_;
  operands on_;
};

void check(const layout& kind, std::size_t size, std::size_t count, std::mt19937_64& random) {
  if (!support::takes_next_case()) {
    return;
  }
  BOOST_TEST_CONTEXT(count << " of " << size << " records of " << kind.bytes << " bytes") {
    trial(kind, size, count, random).check();
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(random_lengths_and_offsets) {
  std::mt19937_64 random(2);
  for (const layout& kind : every_layout()) {
    for (int round = 0; round < 12; ++round) {
      const std::size_t count = random() % (50000 / kind.bytes + 5);
      check(kind, count + random() % (count / 4 + 2), count, random);
    }
  }
}

BOOST_AUTO_TEST_CASE(empty_and_single) {
  std::mt19937_64 random(3);
  for (const layout& kind : every_layout()) {
    check(kind, 0, 0, random);
    check(kind, 1, 0, random);
    check(kind, 1, 1, random);
  }
}

BOOST_AUTO_TEST_CASE(around_tile_multiples) {
  std::mt19937_64 random(4);
  for (const std::size_t which : {1, 5}) {
    for (const std::size_t size : {128, 256, 384, 512, 768, 1024, 1152, 2048, 2560, 3072}) {
      for (const std::size_t near : {size - 1, size, size + 1}) {
        check(every_layout()[which], near, near, random);
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
