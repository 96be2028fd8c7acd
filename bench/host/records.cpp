// Between columns and records on the CPU. The peers know the record's type, and move whole rows.
#include <thrust/transform.h>

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "host/host.hpp"

namespace bench {
namespace {

template <class T>
struct two {
  T a, b;
};

struct three_words {
  std::uint32_t a, b, c;
};

struct eight_words {
  std::uint32_t a, b, c, d, e, f, g, h;
};

struct mixed {
  std::uint64_t a, b, c;
  std::uint32_t d;
  std::uint16_t e;
  std::uint8_t f, g;
};

template <class T>
auto members_of(const two<T>& row) {
  return std::tie(row.a, row.b);
}
auto members_of(const three_words& row) { return std::tie(row.a, row.b, row.c); }
auto members_of(const eight_words& row) {
  return std::tie(row.a, row.b, row.c, row.d, row.e, row.f, row.g, row.h);
}
auto members_of(const mixed& row) {
  return std::tie(row.a, row.b, row.c, row.d, row.e, row.f, row.g);
}

template <class T>
trial pairs_trial() {
  arrays on;
  const auto a = on.input<T>(array_bytes() / 2 / sizeof(T));
  const auto b = on.input<T>(a.size());
  const auto pairs = on.output<two<T>>(a.size());
  const auto pair_of = [](T first, T second) { return two<T>{first, second}; };
  T* const end = a.data() + a.size();
  return on.race(
      2 * array_bytes(),
      {[=] { pairs.interleave_from(a, b); },
       [=] { std::transform(a.data(), end, b.data(), pairs.data(), pair_of); },
       [=] { thrust::transform(thrust::device, a.data(), end, b.data(), pairs.data(), pair_of); }});
}

enum class job : unsigned char { to_records, to_columns, pack, unpack };

/// Packing takes a sorted quarter of the rows.
template <class Record, class... Ts>
trial record_trial(job kind, device_span<Record> records, arrays& on, device_span<Ts>... columns) {
  const lanewise::soa_span<Ts...> table(columns...);
  const std::size_t size = records.size();
  const auto chosen =
      on.input_of<int>(size / 4, [](std::size_t i) { return 4 * i + random_bits(i) % 4; });
  const auto packed = records.subspan(0, chosen.size());
  const int* const rows = chosen.data();
  const auto write = [first = records.data(), data = std::tuple(columns.data()...)](
                         std::size_t i, std::size_t row) __attribute__((flatten, always_inline)) {
    first[i] = std::apply([=](auto*... column) { return Record{column[row]...}; }, data);
  };
  const auto read = [first = records.data(), data = std::tuple(columns.data()...)](
                        std::size_t i, std::size_t row) __attribute__((flatten, always_inline)) {
    const Record record = first[i];
    std::apply([=](auto*... column) { return std::tie(column[row]...); }, data) =
        members_of(record);
  };
  switch (kind) {
    case job::to_records:
      return on.race(2 * array_bytes(), beside_loops([=] { records.interleave_from(table); }, size,
                                                     [=](std::size_t i) { write(i, i); }));
    case job::to_columns:
      return on.race(2 * array_bytes(), beside_loops([=] { table.deinterleave_from(records); },
                                                     size, [=](std::size_t i) { read(i, i); }));
    case job::pack:
      return on.race(array_bytes() / 2,
                     beside_loops([=] { packed.pack_from(table, chosen, lanewise::unchecked); },
                                  chosen.size(), [=](std::size_t i) { write(i, rows[i]); }));
    default:
      return on.race(array_bytes() / 2,
                     beside_loops([=] { table.unpack_from(packed, chosen, lanewise::unchecked); },
                                  chosen.size(), [=](std::size_t i) { read(i, rows[i]); }));
  }
}

template <class Record>
void add_record_case(const std::string& name, job kind) {
  add_host_case(name, [=] {
    arrays on;
    const std::size_t size = array_bytes() / sizeof(Record);
    const auto with_columns = [&](auto... members) {
      return record_trial(kind, on.output<Record>(size), on, on.output<decltype(members)>(size)...);
    };
    return std::apply(with_columns, members_of(Record{}));
  });
}

template <class T>
void add_pair_cases() {
  const std::string size = std::to_string(sizeof(T)) + "B";
  add_host_case("interleave/" + size, pairs_trial<T>);
  add_record_case<two<T>>("deinterleave/" + size, job::to_columns);
}

template <class Record>
void add_record_cases(const std::string& name) {
  add_record_case<Record>("to_records/" + name, job::to_records);
  add_record_case<Record>("to_columns/" + name, job::to_columns);
  add_record_case<Record>("pack/" + name, job::pack);
  add_record_case<Record>("unpack/" + name, job::unpack);
}

}  // namespace

void add_host_record_cases() {
  add_pair_cases<std::uint8_t>();
  add_pair_cases<std::uint16_t>();
  add_pair_cases<std::uint32_t>();
  add_pair_cases<std::uint64_t>();
  add_record_cases<three_words>("3_words");
  add_record_cases<eight_words>("8_words");
  add_record_cases<mixed>("mixed");
}

}  // namespace bench
