#include <numeric>

#include "backend/scratch.hpp"
#include "guarantees/catalogue.hpp"
#include "guarantees/row_origins.hpp"
#include "guarantees/starting_rows.hpp"
#include "records/tuning.hpp"
#include "rows/tuning.hpp"

namespace guarantees {
namespace {

using lanewise::any_order;
using lanewise::low_memory;
using lanewise::no_init;
using lanewise::random_order;
using lanewise::unchecked;

template <class T>
lanewise::device_span<T> from_pointer(lanewise::device_span<T> elements) {
  return {elements.data(), elements.size(), elements.stream()};
}

template <class T, class U>
lanewise::soa_span<T, U> from_pointer(lanewise::soa_span<T, U> pair) {
  return {from_pointer(pair.first()), from_pointer(pair.second())};
}

/// Gives an operation its operands, as containers or as views.
template <bool AsViews>
struct access {
  operands& all;

  template <part Part>
  [[nodiscard]] decltype(auto) get() const {
    if constexpr (AsViews) {
      return from_pointer(all.get<Part>().view());
    } else {
      return all.get<Part>();
    }
  }

  [[nodiscard]] table& owner() const { return all.get<part::target>(); }
  [[nodiscard]] list_table& lists() const { return all.get<part::lists>(); }
  [[nodiscard]] const list_table& source_lists() const { return all.get<part::source_lists>(); }
  [[nodiscard]] decltype(auto) target() const { return get<part::target>(); }
  [[nodiscard]] decltype(auto) records() const { return get<part::records>(); }
  [[nodiscard]] decltype(auto) flat() const { return get<part::flat>(); }
  [[nodiscard]] decltype(auto) result() const { return get<part::result>(); }
  [[nodiscard]] decltype(auto) wide_target() const { return get<part::wide_target>(); }
  [[nodiscard]] decltype(auto) positions() const { return get<part::positions>(); }
  [[nodiscard]] decltype(auto) sums() const { return get<part::sums>(); }
  [[nodiscard]] decltype(auto) cells() const { return get<part::cells>(); }
  [[nodiscard]] decltype(auto) marks() const { return get<part::marks>(); }
  [[nodiscard]] decltype(auto) wide_source() const { return get<part::wide_source>(); }
  [[nodiscard]] decltype(auto) source() const { return get<part::source>(); }
  [[nodiscard]] decltype(auto) source_records() const { return get<part::source_records>(); }
  [[nodiscard]] decltype(auto) numbers() const { return get<part::numbers>(); }
  [[nodiscard]] decltype(auto) indices() const { return get<part::indices>(); }
  [[nodiscard]] decltype(auto) offsets() const { return get<part::offsets>(); }

  template <class... Values>
  void give(Values... values) const {
    all.returned = {static_cast<double>(values)...};
  }
};

/// `run` has no state, so a plain function can stand for it.
template <class Run>
operation entry(const char* name, unsigned traits, Run run,
                bool (*has_own_result)(const operands&) = nullptr, std::size_t least_periods = 0) {
  static const Run kept = run;
  return {name,
          traits,
          [](operands& on) { kept(access<false>{on}); },
          [](operands& on) { kept(access<true>{on}); },
          has_own_result,
          least_periods};
}

struct add_flags {
  LANEWISE_HOST_DEVICE void operator()(std::uint8_t flags, std::uint16_t& count) const {
    count += flags;
  }
};

struct is_odd {
  LANEWISE_HOST_DEVICE bool operator()(std::uint8_t /*flags*/, std::uint16_t count) const {
    return count % 2 == 1;
  }
};

struct square_of_place {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    return i % period * (i % period);
  }
};

struct increment {
  LANEWISE_HOST_DEVICE void operator()(std::uint16_t& count) const { ++count; }
};

struct as_double {
  LANEWISE_HOST_DEVICE double operator()(std::uint8_t flags, std::uint16_t count) const {
    return flags + 0.5 * count;
  }
};

struct as_two_doubles {
  LANEWISE_HOST_DEVICE cuda::std::array<double, 2> operator()(std::uint8_t flags,
                                                              std::uint16_t count) const {
    return {0.25 * flags, -0.5 * count};
  }
};

struct marks_before {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return (i + 2) / 3; }
};

struct marks_up_to {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return i / 3 + 1; }
};

struct exclusive_or {
  LANEWISE_HOST_DEVICE int operator()(int a, int b) const { return a ^ b; }
};

struct wide_sum {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(T a, T b) const {
    return a + b;
  }
};

struct add_to_node {
  lanewise::fixed_point_span<float> nodes;

  LANEWISE_HOST_DEVICE void operator()(float value, std::uint64_t node) const {
    nodes.add(node, value);
  }
};

/// The same entries for the lists of each period.
struct few_entries {
  LANEWISE_HOST_DEVICE void operator()(std::size_t i,
                                       lanewise::list_writer<std::uint32_t>& list) const {
    for (std::uint32_t entry = 0; entry < i % offsets_per_period; ++entry) {
      list.add(entry);
    }
  }
};

struct less_its_list {
  LANEWISE_HOST_DEVICE void operator()(std::size_t list, std::uint32_t& entry) const {
    entry -= list % offsets_per_period;
  }
};

struct low_byte {
  LANEWISE_HOST_DEVICE float operator()(std::size_t /*list*/, std::uint32_t entry) const {
    return static_cast<float>(entry % 256);
  }
};

struct as_place {
  LANEWISE_HOST_DEVICE double operator()(std::int64_t offset) const {
    return static_cast<double>(offset);
  }
};

struct next_list {
  LANEWISE_HOST_DEVICE std::int64_t operator()(std::size_t i) const {
    return static_cast<std::int64_t>(i ^ 1);
  }
};

/// Makes the rows in a list of neighbours repeat with the period.
struct within_period {
  LANEWISE_HOST_DEVICE void operator()(std::size_t /*list*/, std::uint32_t& row) const {
    row %= offsets_per_period;
  }
};

using marked_row = lanewise::row_editor<std::uint8_t, std::uint8_t, std::uint16_t>;

struct add_mark {
  LANEWISE_HOST_DEVICE void operator()(std::uint8_t mark, std::uint8_t /*flags*/,
                                       std::uint16_t& count) const {
    count += mark;
  }
};

struct count_of_row {
  LANEWISE_HOST_DEVICE std::int64_t operator()(std::uint8_t /*mark*/, std::uint8_t /*flags*/,
                                               std::uint16_t count) const {
    return count;
  }
};

struct mark_of_row {
  LANEWISE_HOST_DEVICE int operator()(std::uint8_t mark, std::uint8_t /*flags*/,
                                      std::uint16_t /*count*/) const {
    return mark;
  }
};

struct be_reborn_if_marked {
  LANEWISE_HOST_DEVICE void operator()(marked_row& row, std::uint8_t mark, std::uint8_t flags,
                                       std::uint16_t count) const {
    if (mark != 0) {
      row.remove();
      row.add(mark, flags, count);
    }
  }
};

struct copy_row_to {
  lanewise::soa_span<std::uint8_t, std::uint16_t> rows;

  LANEWISE_HOST_DEVICE void operator()(marked_row& row, std::uint8_t /*mark*/, std::uint8_t flags,
                                       std::uint16_t count) const {
    rows.first()[row.index()] = flags;
    rows.second()[row.index()] = count;
  }
};

struct set_to_square {
  lanewise::device_span<std::uint16_t> counts;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i) const {
    counts[i] = static_cast<std::uint16_t>(square_of_place{}(i));
  }
};

/// Acts as `Function` only while the first of the marks is set, which it reaches through a view
/// that lies deep within it. Nothing else ties its call to the inputs' stream.
template <class Function>
struct holder_of_marks {
  cuda::std::tuple<int, cuda::std::array<lanewise::soa_span<const std::uint8_t>, 1>> inside;

  template <class... Arguments>
  LANEWISE_HOST_DEVICE auto operator()(Arguments&&... arguments) const
      -> decltype(Function{}(arguments...)) {
    using result = decltype(Function{}(arguments...));
    return cuda::std::get<1>(inside)[0].template column<0>()[0] != 0 ? Function{}(arguments...)
                                                                     : result();
  }
};

template <class Function, class Access>
holder_of_marks<Function> holding(Access on) {
  const lanewise::soa_span<const std::uint8_t> marks_held{
      lanewise::device_span<const std::uint8_t>(on.marks())};
  return {{0, {marks_held}}};
}

template <class Access>
double sum_on_host(Access on) {
  const std::vector<std::uint8_t> flags = on.source().first().to_host();
  return static_cast<double>(std::accumulate(flags.begin(), flags.end(), std::int64_t{0}));
}

template <class Access>
double accumulate_exactly(Access on) {
  lanewise::exact_accumulator total;
  total.add(on.numbers());
  return on.numbers().exact_sum() == total.value<float>() ? total.value() : -1;
}

/// Only rows of whole words go by way of records, so this calls `move(target, source)` with tables
/// of two 2-byte columns.
template <class Access, class Move>
void by_records(Access on, Move move) {
  const auto counts = on.source().second();
  const lanewise::device_span more(reinterpret_cast<std::uint16_t*>(on.flat().data()),
                                   counts.size(), on.flat().stream());
  move(lanewise::soa_span(on.target().second(), more), lanewise::soa_span(counts, counts));
}

void grow_and_shrink(table& rows) {
  rows.resize(2 * rows.size());
  rows.resize(rows.size() / 2);
}

void grow_and_shrink(const lanewise::column_set& rows) {
  rows.resize(2 * rows.size(), no_init);
  rows.resize(rows.size() / 2, no_init);
}

constexpr std::size_t periods_for_records =
    lanewise::detail::tuning::gather_by_records_from_bytes / (4 * period) + 1;

constexpr std::size_t periods_for_sliding =
    lanewise::detail::tuning::rotate_by_sliding_from_bytes.gpu / (3 * period) + 1;

constexpr std::size_t periods_for_a_long_sort =
    lanewise::detail::largest_kept_bytes / (8 * period) + 1;

bool is_rotated(const operands& on) {
  return on.holds_rows(on.size(), rotated{on.size(), on.size() / 3 + 1});
}

// The next two give the table its size again.

void erase_few(table& rows) {
  const std::size_t size = rows.size();
  rows.erase(std::min(size, slid_down::offset), std::min(size, slid_down::count));
  rows.resize(size, no_init);
}

template <class Source>
void replace_last_third(table& rows, const Source& source) {
  const std::size_t size = rows.size();
  rows.resize(size / 3 * 2, no_init);
  try {
    rows.append(source.subspan(size / 3 * 2, size / 3));
  } catch (...) {
    rows.resize(size, no_init);
    throw;
  }
}

template <class Access>
void sort_into_bins(Access on) {
  auto starts = on.all.template get<result>().clone();
  on.target().sort_by(on.marks(), 2, starts, low_memory);
}

bool is_sorted(const operands& on) { return on.holds_rows(on.size(), marked_last{on.size()}); }

/// Leaves two thirds of the rows and a row less, which is no whole number of periods.
std::size_t fewer_than(std::size_t size) { return std::max<std::size_t>(size / 3 * 2, 1) - 1; }

bool is_cut_short(const operands& on) {
  return on.holds_rows(fewer_than(on.size()), rotated{on.size(), 0});
}

void shrink(table& rows, std::size_t size) {
  table shorter = rows.clone();  // So that a failure leaves `rows` as it was.
  shorter.resize(size);
  shorter.shrink_to_fit();
  rows.swap(shorter);
}

void visit_stream(table& rows, lanewise::stream_ref other) {
  const lanewise::stream_ref own = rows.stream();
  rows.set_stream(other);
  rows.set_stream(own);
}

template <class Access>
double sum_by_pointer(Access on) {
  std::vector<std::uint16_t> counts(on.source().size());
  on.source().second().copy_to_host(counts.data());
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

template <class Access, class... Tags>
void count_marks(Access on, Tags... tags) {
  if (on.all.size() > 0) {  // No counts at all would give one offset.
    on.positions().offsets_from(on.marks().subspan(0, on.all.size() - 1), tags...);
  }
}

bool has_counted_marks(const operands& on) { return on.holds_positions(on.size(), marks_before{}); }

template <class Access>
void sum_one_row(Access on) {
  const std::size_t width = std::max<std::size_t>(on.all.size(), 1);
  on.result().subspan(0, on.all.size() / width).reduce_rows_from(on.source().second(), width);
}

template <class Access, class... Tags>
void deposit(Access on, Tags... tags) {
  const auto nodes = on.all.template get<grid>().view();
  nodes.zero();
  nodes.add_from(on.numbers(), on.indices(), tags...);
  nodes.copy_to(on.cells());
}

/// The grid is on the targets' stream, and the call on that of the inputs.
template <class Access>
void deposit_by_function(Access on) {
  const auto nodes = on.all.template get<grid>().view();
  nodes.zero();
  lanewise::soa_span<const float, const std::uint64_t>(on.numbers(), on.indices())
      .for_each(add_to_node{nodes});
  nodes.copy_to(on.cells());
}

template <class Access>
std::size_t count_odd(Access on) {
  auto found = on.all.template get<result>().clone();
  return found.indices_from(holding<is_odd>(on), on.target());
}

template <class Access>
std::size_t list_count(Access on) {
  return on.all.size() / period * offsets_per_period;
}

/// Room for 8 bytes a list. Unlike a new container, a clone has its device already.
template <class Access>
lanewise::device_array<std::int64_t> room_for_lists(Access on) {
  auto room = on.all.template get<offsets>().clone();
  room.resize(list_count(on), no_init);
  return room;
}

template <class Access>
void gather_lists(Access on) {
  auto order = room_for_lists(on);
  order.generate(next_list{});
  on.lists().gather_from(on.source_lists(), order);
}

/// The points are the offsets, of which the first three of each period are near each other.
template <class Access>
void find_neighbours(Access on) {
  auto room = room_for_lists(on);
  const lanewise::device_span points(reinterpret_cast<double*>(room.data()), room.size(),
                                     room.stream());
  points.transform_from(as_place{}, on.offsets().subspan(0, list_count(on)));
  on.lists().neighbours_from(lanewise::cell_grid<double, 1>({0}, {1e10}, 4 * inputs_seed + 1),
                             points);
  on.lists().for_each(within_period{});
}

/// The population, holding the marks and the target's rows.
template <class Access>
marked_population& populate(Access on) {
  marked_population& crowd = on.all.template get<people>();
  crowd.clear();
  crowd.append(lanewise::soa_span<std::uint8_t, std::uint8_t, std::uint16_t>(
      on.marks(), on.target().first(), on.target().second()));
  return crowd;
}

template <class Access>
void fold_population(Access on) {
  marked_population& crowd = populate(on);
  crowd.for_each(holding<add_mark>(on));
  crowd.transform_reduce_into(on.result(), std::int64_t{0}, lanewise::plus{},
                              holding<count_of_row>(on));
}

template <class Access>
void update_population(Access on) {
  marked_population& crowd = populate(on);
  crowd.update(holding<be_reborn_if_marked>(on));
  crowd.update(copy_row_to{on.target()});
}

template <class Access>
void sort_population(Access on) {
  marked_population& crowd = populate(on);
  if (on.all.size() > 0) {
    crowd.sort_by(holding<mark_of_row>(on), 2, on.positions().subspan(0, 3));
  }
  crowd.update(copy_row_to{on.target()});
}

template <class Access>
void reserve_population(Access on) {
  marked_population& crowd = populate(on);
  crowd.reserve(on.all.size() + 1);
  on.give(crowd.size());
}

template <class Access>
double sum_of_field_on_host(Access on) {
  const std::vector<std::uint16_t> counts = on.source_records().field(&record::count).to_host();
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

std::vector<operation> list_operations() {
  // clang-format off
  return {
    entry("fill", returns_at_once, [](auto on) { on.target().fill(7, 300); }),
    entry("copy_from", sizes_target, [](auto on) { on.target().copy_from(on.source()); }),
    entry("copy_from_reversed", sizes_target, [](auto on) { on.target().copy_from(on.source().reversed()); }),
    entry("reverse_in_place", returns_at_once, [](auto on) { on.target().reverse_in_place(); }),
    entry("reverse_from", sizes_target, [](auto on) { on.target().reverse_from(on.source()); }),
    entry("reverse", allocates, [](auto on) { on.target().copy_from(on.source().reverse()); }),
    entry("reverse_rows", returns_at_once, [](auto on) { on.target().reverse_rows_in_place(251); }),
    entry("reverse_segments", waits, [](auto on) { on.target().reverse_segments_in_place(on.offsets()); }),
    entry("reverse_segments_unchecked", returns_at_once, [](auto on) { on.target().reverse_segments_in_place(on.offsets(), unchecked); }),
    entry("rotate", returns_at_once, [](auto on) { on.target().rotate_in_place(on.all.size() / 3 + 1); }, is_rotated),
    entry("rotate_a_little", returns_at_once, [](auto on) { on.target().rotate_in_place(-5); }, [](const operands& on) { return on.holds_rows(on.size(), rotated{on.size(), on.size() - 5}); }, periods_for_sliding),
    entry("wide_fill", returns_at_once, [](auto on) { on.wide_target().fill(0.5, {1, 2, 3}); }),
    entry("wide_copy_from", sizes_target, [](auto on) { on.wide_target().copy_from(on.wide_source()); }),
    entry("wide_reverse_from", sizes_target, [](auto on) { on.wide_target().reverse_from(on.wide_source()); }),
    entry("wide_reverse_in_place", returns_at_once, [](auto on) { on.wide_target().reverse_in_place(); }),
    entry("wide_reverse_rows", returns_at_once, [](auto on) { on.wide_target().reverse_rows_in_place(wide_rows_per_period); }),
    entry("interleave_pair", sizes_target, [](auto on) { on.flat().interleave_from(on.source().first(), on.source().first()); }),
    entry("interleave_records", sizes_target, [](auto on) { on.records().interleave_from(on.source()); }),
    entry("interleave_tables", allocates, [](auto on) { on.owner().interleave_from(on.source(), on.source(), on.source()); }),
    entry("deinterleave_from", sizes_target, [](auto on) { on.target().deinterleave_from(on.source_records()); }),
    entry("deinterleave_into", sizes_target, [](auto on) { on.source_records().deinterleave_into(on.target()); }),
    entry("field_fill", returns_at_once, [](auto on) { on.records().field(&record::count).fill(9); }),
    entry("field_copy_from", returns_at_once, [](auto on) { on.records().field(&record::count).copy_from(on.source().second()); }),
    entry("field_copy_to", returns_at_once, [](auto on) { on.source_records().field(&record::flags).copy_to(on.target().first()); }),
    entry("transform_from", returns_at_once, [](auto on) { on.target().second().transform_from(exclusive_or{}, on.source().reversed()); }),
    entry("transform_from_fields", returns_at_once, [](auto on) { on.target().first().transform_from(exclusive_or{}, on.source().first(), on.source_records().field(&record::flags)); }),
    entry("for_each", returns_at_once, [](auto on) { on.target().for_each(add_flags{}); }),
    entry("for_each_of_array", returns_at_once, [](auto on) { on.target().second().for_each(increment{}); }),
    entry("generate", returns_at_once, [](auto on) { on.target().second().generate(square_of_place{}); }),
    entry("append", allocates, [](auto on) { on.owner().append(on.source()); }, [](const operands& on) { return on.holds_rows(2 * on.size(), rotated{2 * on.size(), 0}); }),
    entry("append_within_capacity", resizes, [](auto on) { replace_last_third(on.owner(), on.source()); }, [](const operands& on) { return on.holds_rows(on.size(), last_third_of_source{on.size()}); }),
    entry("erase", resizes, [](auto on) { erase_few(on.owner()); }, [](const operands& on) { return on.holds_rows(on.size(), slid_down{on.size()}); }),
    entry("remove_if", waits, [](auto on) { on.owner().resize(on.target().remove_if(on.marks()), no_init); }),
    entry("remove_if_function", waits, [](auto on) { on.owner().resize(on.target().remove_if(is_odd{}), no_init); }),
    entry("remove_if_any_order", waits, [](auto on) { on.owner().resize(on.target().remove_if(on.marks(), any_order), no_init); }, [](const operands& on) { return on.holds_rows(on.size() / 3 * 2, holes_filled{on.size()}); }),
    entry("select_from", waits | sizes_target, [](auto on) { on.owner().resize(on.target().select_from(on.source(), on.marks()), no_init); }),
    entry("indices_from", waits | sizes_target, [](auto on) { on.all.template get<positions>().resize(on.positions().indices_from(on.marks()), no_init); }, [](const operands& on) { return on.holds_positions(on.size() / 3, marked{}); }),
    entry("scatter", waits, [](auto on) { on.target().scatter_from(on.source(), on.indices()); }),
    entry("scatter_unchecked", returns_at_once, [](auto on) { on.target().scatter_from(on.source(), on.indices(), unchecked); }),
    entry("scatter_random_order", borrows, [](auto on) { by_records(on, [&](auto to, auto from) { to.scatter_from(from, on.indices(), unchecked, random_order); }); }, nullptr, periods_for_records),
    entry("permute", waits, [](auto on) { on.target().permute(on.indices()); }),
    entry("permute_low_memory", returns_at_once, [](auto on) { on.target().permute(on.indices(), unchecked, low_memory); }),
    entry("argsort_from", sizes_target | bulky, [](auto on) { on.positions().argsort_from(on.marks()); }, [](const operands& on) { return on.holds_positions(on.size(), marked_last{on.size()}); }),
    entry("sort_by_bins", waits | allocates | bulky, [](auto on) { sort_into_bins(on); }, is_sorted),
    entry("sort_by_unchecked", bulky, [](auto on) { on.target().sort_by(on.marks(), unchecked); }, is_sorted),
    entry("sort_by_long", must_borrow | bulky, [](auto on) { on.target().sort_by(on.marks(), unchecked); }, is_sorted, periods_for_a_long_sort),
    entry("sort_from", waits | sizes_target | bulky, [](auto on) { on.target().sort_from(on.source(), on.marks()); }, [](const operands& on) { return on.holds_rows(on.size(), of_source<marked_last>{{on.size()}, on.size()}); }),
    entry("gather", waits | sizes_target, [](auto on) { on.target().gather_from(on.source(), on.indices()); }),
    entry("gather_unchecked", sizes_target, [](auto on) { on.target().gather_from(on.source(), on.indices(), unchecked); }),
    entry("gather_random_order", borrows, [](auto on) { by_records(on, [&](auto to, auto from) { to.gather_from(from, on.indices(), unchecked, random_order); }); }, nullptr, periods_for_records),
    entry("pack", waits | sizes_target, [](auto on) { on.records().pack_from(on.source(), on.indices()); }),
    entry("pack_unchecked", sizes_target, [](auto on) { on.records().pack_from(on.source(), on.indices(), unchecked); }),
    entry("unpack", waits, [](auto on) { on.target().unpack_from(on.source_records(), on.indices()); }),
    entry("unpack_unchecked", returns_at_once, [](auto on) { on.target().unpack_from(on.source_records(), on.indices(), unchecked); }),
    entry("reduce", waits | adds_up, [](auto on) { on.give(on.source().second().reduce()); }),
    entry("reduce_table", waits | adds_up, [](auto on) { const auto [a, b] = on.source().reduce(); on.give(a, b); }),
    entry("reduce_field", waits | adds_up, [](auto on) { on.give(on.source_records().field(&record::count).reduce()); }),
    entry("reduce_into", adds_up, [](auto on) { on.source().second().reduce_into(on.result(), std::int64_t{0}); }),
    entry("minmax", waits, [](auto on) { const auto [a, b] = on.source().second().minmax(); on.give(a, b); }),
    entry("min_max", waits, [](auto on) { on.give(on.source().second().min(), on.source().first().max()); }),
    entry("argmin_argmax", waits, [](auto on) { on.give(on.source().second().argmin(), on.source().second().argmax()); }),
    entry("transform_reduce", waits | adds_up, [](auto on) { on.give(on.source().transform_reduce(0.0, lanewise::plus{}, as_double{})); }),
    entry("exact_sum", waits | adds_up, [](auto on) { on.give(accumulate_exactly(on)); }),
    entry("exact_sum_of_function", waits | adds_up, [](auto on) { on.give(on.source().exact_sum(as_double{})); }),
    entry("several_exact_sums", waits | adds_up, [](auto on) { const auto both = on.source().exact_sum(as_two_doubles{}); on.give(both[0], both[1]); }),
    entry("offsets_from", waits | sizes_target, [](auto on) { count_marks(on); }, has_counted_marks),
    entry("offsets_from_unchecked", sizes_target, [](auto on) { count_marks(on, unchecked); }, has_counted_marks),
    entry("reduce_segments", waits | sizes_target, [](auto on) { on.sums().reduce_segments_from(on.numbers(), on.offsets()); }),
    entry("reduce_segments_unchecked", sizes_target, [](auto on) { on.sums().reduce_segments_from(on.numbers(), on.offsets(), 1, lanewise::maximum{}, unchecked); }),
    entry("reduce_rows", returns_at_once, [](auto on) { on.wide_target().first().reduce_rows_from(on.numbers(), 251); }),
    entry("reduce_one_row", adds_up, [](auto on) { sum_one_row(on); }),
    entry("scatter_add", waits, [](auto on) { on.target().first().scatter_add_from(on.marks(), on.indices()); }),
    entry("scatter_add_unchecked", bulky, [](auto on) { on.cells().scatter_add_from(on.numbers(), on.indices(), unchecked); }),
    entry("fixed_point", waits | sizes_target | bulky, [](auto on) { deposit(on); }),
    entry("fixed_point_unchecked", sizes_target | bulky, [](auto on) { deposit(on, unchecked); }),
    entry("ragged_generate", waits | allocates | sizes_target, [](auto on) { on.lists().generate(list_count(on), holding<few_entries>(on)); }),
    entry("ragged_for_each", returns_at_once, [](auto on) { on.lists().for_each(holding<less_its_list>(on)); }),
    entry("ragged_gather_from", waits | allocates | sizes_target, [](auto on) { gather_lists(on); }),
    entry("reduce_lists", sizes_target, [](auto on) { on.sums().reduce_lists_from(on.source_lists(), 1, lanewise::plus{}, low_byte{}); }),
    entry("reduce_lists_holding_a_view", sizes_target, [](auto on) { on.sums().reduce_lists_from(on.source_lists(), 0, lanewise::maximum{}, holding<low_byte>(on)); }),
    entry("neighbours_from", waits | allocates | sizes_target, [](auto on) { find_neighbours(on); }),
    entry("population_fold", adds_up, [](auto on) { fold_population(on); }),
    entry("population_update", bulky, [](auto on) { update_population(on); }, [](const operands& on) { return on.holds_rows(on.size(), marked_reborn{on.size()}); }),
    entry("population_sort_by", bulky, [](auto on) { sort_population(on); }, is_sorted),
    entry("population_rows", waits, [](auto on) { on.target().first().copy_from(populate(on).rows().template column<0>()); }),
    entry("population_reserve", waits | allocates | adds_up, [](auto on) { reserve_population(on); }),
    entry("for_each_index", names_no_device, [](auto on) { lanewise::for_each_index(on.all.size(), set_to_square{on.target().second()}, on.target().stream()); }),
    entry("generate_with_size", sizes_target, [](auto on) { on.positions().generate(on.all.size(), square_of_place{}); }),
    entry("transform_reduce_into", adds_up, [](auto on) { on.source().transform_reduce_into(on.result(), std::int64_t{0}, lanewise::plus{}, exclusive_or{}); }),
    entry("scan_from", sizes_target, [](auto on) { on.positions().scan_from(on.marks()); }, [](const operands& on) { return on.holds_positions(on.size(), marks_up_to{}); }),
    entry("scatter_add_one_value", bulky, [](auto on) { on.cells().scatter_add_from(1, on.offsets().subspan(0, list_count(on)), unchecked); }),
    entry("field_to_host", waits | adds_up | transfers, [](auto on) { on.give(sum_of_field_on_host(on)); }),
    entry("column_set_reserve", allocates, [](auto on) { lanewise::column_set(on.owner()).reserve(on.all.size() + 1); }),
    entry("for_each_holding_a_view", returns_at_once, [](auto on) { on.target().second().for_each(holding<increment>(on)); }),
    entry("generate_holding_a_view", returns_at_once, [](auto on) { on.target().second().generate(holding<square_of_place>(on)); }),
    entry("transform_from_holding_a_view", returns_at_once, [](auto on) { on.target().second().transform_from(holding<exclusive_or>(on), on.target()); }),
    entry("remove_if_holding_a_view", waits, [](auto on) { on.owner().resize(on.target().remove_if(holding<is_odd>(on)), no_init); }),
    entry("select_from_holding_a_view", waits, [](auto on) { on.owner().resize(on.target().select_from(on.target(), holding<is_odd>(on)), no_init); }),
    entry("indices_from_holding_a_view", waits | allocates | adds_up, [](auto on) { on.give(count_odd(on)); }),
    entry("reduce_holding_a_view", waits | adds_up, [](auto on) { on.give(on.target().second().reduce(std::int64_t{0}, holding<wide_sum>(on))); }),
    entry("reduce_into_holding_a_view", adds_up, [](auto on) { on.target().second().reduce_into(on.result(), std::int64_t{0}, holding<wide_sum>(on)); }),
    entry("transform_reduce_holding_a_view", waits | adds_up, [](auto on) { on.give(on.target().transform_reduce(0.0, lanewise::plus{}, holding<as_double>(on))); }),
    entry("exact_sum_holding_a_view", waits | adds_up, [](auto on) { on.give(on.target().exact_sum(holding<as_double>(on))); }),
    entry("reduce_rows_holding_a_view", returns_at_once, [](auto on) { on.wide_target().first().reduce_rows_from(on.target().second(), 251, 0, holding<wide_sum>(on)); }),
    entry("deposit", sizes_target | bulky | runs_with_inputs, [](auto on) { deposit_by_function(on); }),
    entry("get", waits | needs_a_row, [](auto on) { on.give(on.source().second().get(on.all.size() - 2)); }),
    entry("set", waits, [](auto on) { on.result().set(0, 5); }),
    entry("to_host", waits | adds_up | transfers, [](auto on) { on.give(sum_on_host(on)); }),
    entry("copy_to_host", waits | adds_up | transfers, [](auto on) { on.give(sum_by_pointer(on)); }),
    entry("copy_from_host", waits | sizes_target | transfers, [](auto on) { on.flat().copy_from_host(std::vector<std::uint8_t>(2 * on.all.size(), 3).data(), 2 * on.all.size()); }),
    entry("synchronize", waits, [](auto on) { on.target().synchronize(); }),
    entry("clone", allocates | replaces, [](auto on) { on.owner() = on.owner().clone(); }),
    entry("resize", allocates, [](auto on) { grow_and_shrink(on.owner()); }),
    entry("reserve", allocates, [](auto on) { on.owner().reserve(on.all.size() + 1); }),
    entry("shrink_to_fit", allocates, [](auto on) { shrink(on.owner(), fewer_than(on.all.size())); }, is_cut_short),
    entry("resize_down", launches_nothing | resizes, [](auto on) { on.owner().resize(fewer_than(on.all.size()), no_init); }, is_cut_short),
    entry("clear", launches_nothing, [](auto on) { on.owner().clear(); }, [](const operands& on) { return on.holds_rows(0, rotated{}); }),
    entry("column_set_reverse_from", sizes_target, [](auto on) { lanewise::column_set(on.target()).reverse_from(lanewise::column_set(on.source())); }),
    entry("column_set_resize", allocates, [](auto on) { grow_and_shrink(lanewise::column_set(on.owner())); }),
    entry("set_stream", launches_nothing, [](auto on) { visit_stream(on.owner(), on.all.input_stream()); }),
  };
  // clang-format on
}

}  // namespace

const std::vector<operation>& catalogue() {
  static const std::vector<operation> all = list_operations();
  return all;
}

reference::reference(const operation& each) : each_(&each) {
  operands everything(setting{});
  each.on_containers(everything);
  parts = everything.used;
  operands needed(setting{1, {}, {}, nullptr, parts});
  each.on_containers(needed);
  expected = needed.read();
}

}  // namespace guarantees
