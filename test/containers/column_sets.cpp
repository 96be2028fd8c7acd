// `column_set`. Its results are set against those of a `soa`, which the families' tests check.
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <tuple>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(column_sets)

using lanewise::column_set;
using lanewise::device_array;
using lanewise::no_init;
using support::counting;
using support::holds;
using support::throws;
using ints = device_array<int>;

namespace {

using triple = support::blob<3>;
using table = lanewise::soa<std::int64_t, triple, float, std::uint8_t>;

template <class T>
std::vector<T> random_elements(std::size_t size, std::mt19937& random) {
  std::vector<T> elements(size);
  for (T& element : elements) {
    if constexpr (std::is_arithmetic_v<T>) {
      element = static_cast<T>(random() % size);
    } else {
      std::iota(element.begin(), element.end(), random());
    }
  }
  return elements;
}

/// The same rows twice: as a table, and as two arrays and a pair that each have their own stream.
struct twins {
  support::stream streams[3];
  table whole;
  device_array<std::int64_t> ids{lanewise::stream_ref(streams[0])};
  lanewise::soa<triple, float> middle{lanewise::stream_ref(streams[1])};
  device_array<std::uint8_t> flags{lanewise::stream_ref(streams[2])};
  column_set set{ids, middle, flags};

  twins(std::size_t size, std::mt19937& random)
      : whole(device_array<std::int64_t>(random_elements<std::int64_t>(size, random)),
              device_array<triple>(random_elements<triple>(size, random)),
              device_array<float>(random_elements<float>(size, random)),
              device_array<std::uint8_t>(random_elements<std::uint8_t>(size, random))) {
    streams[1].delay(2);
    ids.copy_from(whole.column<0>());
    middle.copy_from(whole.columns<1, 2>());
    flags.copy_from(whole.column<3>());
  }

  [[nodiscard]] bool agree() const {
    return holds(flags, whole.column<3>().to_host()) &&
           holds(middle.first(), whole.column<1>().to_host()) &&
           holds(middle.second(), whole.column<2>().to_host()) &&
           holds(ids, whole.column<0>().to_host());
  }
};

// A set in a struct that has moved would still refer to the old struct's members.
static_assert(!std::is_move_constructible_v<column_set> && !std::is_move_assignable_v<column_set>);

}  // namespace

BOOST_AUTO_TEST_CASE(each_operation_gives_what_it_does_on_a_soa) {
  std::mt19937 random(19);
  for (const std::size_t size : {0, 6, 3000}) {
    const twins source(size, random);
    const twins longer(2 * size + 1, random);
    std::vector<int> shuffled = counting<int>(size);
    std::shuffle(shuffled.begin(), shuffled.end(), random);
    const ints order(shuffled);
    const ints cuts{0, static_cast<int>(size / 3), static_cast<int>(size)};
    std::vector<int> thirds = shuffled;
    for (int& each : thirds) {
      each %= 3;
    }
    const ints keys(thirds);
    const ints most(2 * size + 1, 1);

    // `run(rows, of)` finds its other operand by `of`.
    const auto check = [&](const char* name, auto run) {
      BOOST_TEST_INFO(name << " of " << size);
      twins target(size, random);
      run(target.whole, [](const twins& other) -> auto& { return other.whole; });
      run(target.set, [](const twins& other) -> auto& { return other.set; });
      BOOST_TEST((target.agree() && target.set.size() == target.whole.size()));
    };
    // clang-format off
    check("copy", [&](auto& rows, auto of) { rows.copy_from(of(longer)); });
    check("copy of a soa", [&](auto& rows, auto) { rows.copy_from(longer.whole.reversed()); });
    check("reverse", [&](auto& rows, auto) { rows.reverse_in_place(); });
    check("reverse_from", [&](auto& rows, auto of) { rows.reverse_from(of(longer)); });
    check("rows", [&](auto& rows, auto) { rows.reverse_rows_in_place(3); });
    check("segments", [&](auto& rows, auto) { rows.reverse_segments_in_place(cuts); });
    check("rotate", [&](auto& rows, auto) { rows.rotate_in_place(-5); });
    check("gather", [&](auto& rows, auto of) { rows.gather_from(of(longer), order); });
    check("scatter", [&](auto& rows, auto of) { rows.scatter_from(of(source), order); });
    check("permute", [&](auto& rows, auto) { rows.permute(order); });
    check("sort", [&](auto& rows, auto) { rows.sort_by(keys); });
    check("bins", [&](auto& rows, auto) { ints starts; rows.sort_by(keys, 3, starts); });
    check("remove", [&](auto& rows, auto) { rows.remove_if(keys); });
    check("any_order", [&](auto& rows, auto) { rows.remove_if(keys, lanewise::any_order); });
    check("select", [&](auto& rows, auto of) { rows.select_from(of(longer), most); });
    check("append", [&](auto& rows, auto of) { rows.append(of(longer)); });
    check("append itself", [&](auto& rows, auto) { rows.append(rows); });
    check("erase", [&](auto& rows, auto) { rows.erase(size / 3, size / 2); });
    check("resize", [&](auto& rows, auto) { rows.resize(3 * size, no_init); rows.resize(size / 2, no_init); });
    // clang-format on
  }
}

BOOST_AUTO_TEST_CASE(a_soa_reads_a_set) {
  const ints a{1, 2};
  const device_array<double> b{3, 4};
  lanewise::soa<int, double> both;
  both.copy_from(column_set(a, b));
  both.append(column_set(a, b));
  BOOST_TEST((holds(both.first(), {1, 2, 1, 2}) && holds(both.second(), {3, 4, 3, 4})));
}

BOOST_AUTO_TEST_CASE(any_number_of_columns_is_sorted_by_one_of_them) {
  std::vector<ints> fields(70);
  column_set set;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const int first = 10 * static_cast<int>(i);
    fields[i] = ints{first + 2, first, first + 1};
    set.add(fields[i]);
  }
  BOOST_TEST((set.column_count() == 70 && set.size() == 3));
  set.sort_by(fields[5]);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    BOOST_TEST(holds(fields[i], counting(3, 10 * static_cast<int>(i))));
  }
}

BOOST_AUTO_TEST_CASE(a_permutation_leaves_each_member_its_stream) {
  constexpr std::size_t size = 100000;
  const support::stream first;
  const support::stream second;
  ints a(counting<int>(size), first);
  ints b(counting<int>(size), second);
  column_set(a, b).permute(a.reverse());
  BOOST_TEST((a.stream() == first.get() && b.stream() == second.get()));
  BOOST_TEST((a.get(size - 1) == 0 && b.get(size - 2) == 1));
}

BOOST_AUTO_TEST_CASE(old_storage_lasts_until_its_rows_have_moved) {
  const support::stream slow;
  const support::stream fast;
  ints a(1000, 1, slow);
  ints b(1000, 2, fast);
  a.copy_from(a.clone());  // Loading the kernel would wait for the device.
  slow.delay();
  column_set(a, b).resize(5000, no_init);
  const ints in_the_old_place(1000, -1, fast);
  BOOST_TEST(b.subspan(0, 1000).reduce() == 2000);
}

BOOST_AUTO_TEST_CASE(it_looks_at_its_members_anew) {
  ints a{1, 2};
  ints spare{3, 4, 5};
  ints backing{6, 7, 8, 9};
  lanewise::device_span<int> view = backing.subspan(0, 2);
  const column_set set(a, view);
  a.swap(spare);
  view = backing.subspan(1, 3);
  set.reverse_in_place();
  BOOST_TEST((holds(a, {5, 4, 3}) && holds(spare, {1, 2}) && holds(backing, {6, 9, 8, 7})));
}

BOOST_AUTO_TEST_CASE(with_a_view_among_its_members_it_is_a_view) {
  ints a{1, 2, 3};
  ints b{4, 5, 6};
  const column_set set(a, b.view());
  BOOST_TEST(column_set(a.view(), b.view()).remove_if(ints{1, 0, 0}) == 2U);
  BOOST_TEST((holds(a, {2, 3, 3}) && holds(b, {5, 6, 6})));

  const std::function<void()> resizes[] = {
      [&] { set.resize(1, no_init); }, [&] { set.erase(0, 1); }, [&] { set.append(set); },
      [&] { set.remove_if(ints{1, 0, 0}); }, [&] { set.select_from(set, ints{1, 0, 0}); }};
  for (const auto& resize : resizes) {
    BOOST_TEST(throws<std::invalid_argument>(resize, {"holds a view cannot change its size"}));
  }
  BOOST_TEST(throws<std::invalid_argument>([&] { set.copy_from(lanewise::soa_pair<int>(4)); },
                                           {"the target has 3 elements"}));
  BOOST_TEST((holds(a, {2, 3, 3}) && holds(b, {5, 6, 6})));
}

BOOST_AUTO_TEST_CASE(a_bad_set_changes_nothing) {
  ints a{1, 2, 3};
  ints b{4, 5, 6};
  ints shorter{7, 8};
  const device_array<double> wider{1, 2, 3};
  const ints order{2, 1, 0};
  const auto refuses = [&](const column_set& set, const column_set& source, const char* text) {
    const std::function<void()> calls[] = {
        [&] { set.copy_from(source); },          [&] { set.reverse_from(source); },
        [&] { set.gather_from(source, order); }, [&] { set.scatter_from(source, order); },
        [&] { set.select_from(source, order); }, [&] { set.append(source); },
        [&] { set.sort_from(source, order); }};
    for (const auto& call : calls) {
      BOOST_TEST(throws<std::invalid_argument>(call, {"column_set", text}));
    }
  };
  const auto refuses_to_write = [&](const column_set& set, const char* text) {
    refuses(set, column_set(order, order), text);
    const std::function<void()> calls[] = {[&] { set.reverse_in_place(); },
                                           [&] { set.reverse_rows_in_place(1); },
                                           [&] { set.reverse_segments_in_place(ints{0, 2}); },
                                           [&] { set.rotate_in_place(1); },
                                           [&] { set.permute(order); },
                                           [&] { set.sort_by(order); },
                                           [&] { set.remove_if(order); },
                                           [&] { set.erase(0, 1); },
                                           [&] { set.resize(9, no_init); }};
    for (const auto& call : calls) {
      BOOST_TEST(throws<std::invalid_argument>(call, {"column_set", text}));
    }
  };
  refuses_to_write(column_set(a, shorter), "the lengths 3 and 2 differ");
  refuses_to_write(column_set(a, a), "overlaps another target");
  refuses_to_write(column_set(a, std::as_const(b)), "a const member");
  refuses_to_write(column_set(), "has no columns");
  refuses(column_set(a, b), column_set(order, shorter), "the lengths 3 and 2 differ");
  refuses(column_set(a, b), column_set(order), "2 columns, but the source has 1");
  refuses(column_set(a, b), column_set(order, wider), "column 1 has elements of 4 bytes");
  const device_array<float> masses(3);
  const device_array<unsigned> counts(3);
  refuses(column_set(a, b), column_set(order, masses), "of another type");
  refuses(column_set(a, b), column_set(counts, order), "column 0");
  BOOST_TEST((holds(a, {1, 2, 3}) && holds(b, {4, 5, 6}) && holds(shorter, {7, 8})));
  BOOST_TEST(column_set().empty());
}

BOOST_AUTO_TEST_CASE(structs_of_one_size_are_told_apart) {
  struct position {
    float x, y;
  };
  struct velocity {
    float x, y;
  };
  lanewise::soa<position, velocity> rows(1);
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { rows.append(column_set(rows.second(), rows.first())); }, {"of another type"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { column_set(rows).append(rows.columns<1, 0>()); }));
  column_set(rows).append(rows);
  BOOST_TEST(rows.size() == 2U);
}

BOOST_AUTO_TEST_CASE(so_does_an_allocation_that_fails) {
  support::counting_resource memory;
  ints a{1, 2};
  ints b({3, 4}, {}, &memory);
  memory.fail_from = memory.allocations + 1;
  BOOST_CHECK_THROW(column_set(a, b).resize(100, no_init), lanewise::out_of_memory);
  BOOST_TEST((holds(a, {1, 2}) && holds(b, {3, 4}) && a.capacity() == 2));
}

BOOST_AUTO_TEST_CASE(reserves_clears_and_waits_for_all_its_members) {
  const support::stream own;
  support::counting_resource resource;
  lanewise::device_array<int> ids({1, 2}, own);
  lanewise::device_array<double> masses({3, 4}, {}, &resource);
  const lanewise::column_set both(ids, masses);
  BOOST_TEST(both.stream() == lanewise::stream_ref(own));
  resource.limit_bytes = resource.live_bytes;
  BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { both.reserve(100); }));
  BOOST_TEST(ids.capacity() == 2U);
  resource.limit_bytes = SIZE_MAX;
  both.reserve(100);
  both.synchronize();
  BOOST_TEST((ids.capacity() >= 100 && masses.capacity() >= 100 && support::holds(ids, {1, 2}) &&
              support::holds(masses, {3, 4})));
  BOOST_TEST(support::throws<std::invalid_argument>(
      [&] { lanewise::column_set(ids, masses.view()).clear(); }));
  both.clear();
  BOOST_TEST((ids.empty() && masses.empty() && masses.capacity() >= 100));
}

BOOST_AUTO_TEST_SUITE_END()
