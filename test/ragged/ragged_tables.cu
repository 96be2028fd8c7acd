// Making, visiting and gathering the lists of a ragged table.
#include <stdexcept>
#include <utility>

#include "support/lists.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(ragged_tables)

using namespace support;
using lanewise::list_writer;
using lanewise::ragged;
using ints = lanewise::device_array<int>;

namespace {

/// An element of any size whose bytes all depend on a number.
template <std::size_t Bytes>
struct spelt {
  unsigned char bytes[Bytes];

  spelt() = default;
  LANEWISE_HOST_DEVICE explicit spelt(int number) {
    for (std::size_t i = 0; i < Bytes; ++i) {
      bytes[i] = static_cast<unsigned char>(number + number / 256 + i);
    }
  }
  bool operator==(const spelt& other) const { return same_bits(*this, other); }
};

struct add_list_number {
  LANEWISE_HOST_DEVICE void operator()(std::size_t i, int value, std::int64_t& sum) const {
    sum += static_cast<std::int64_t>(i) - value;
  }
};

struct count_in_grid {
  lanewise::fixed_point_span<double> counts;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i, const int& /*entry*/) const {
    counts.add(i, 1);
  }
};

/// Gives one list another length each time.
struct fickle {
  lanewise::device_span<int> length;
  int change;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i, list_writer<int>& list) const {
    for (int k = 0; k < (i == 2 ? length[0] : 1); ++k) {
      list.add(7);
    }
    if (i == 2) {
      length[0] += change;
    }
  }
};

struct odd_entries_backwards {
  lanewise::device_span<const std::int64_t> offsets;
  lanewise::device_span<const int> entries;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i, list_writer<int>& list) const {
    for (std::int64_t k = offsets[i + 1]; k-- > offsets[i];) {
      if (entries[k] % 2 == 1) {
        list.add(entries[k]);
      }
    }
  }
};

template <class T>
host_lists<T> chosen(const host_lists<T>& lists, const std::vector<int>& indices) {
  host_lists<T> result;
  for (const int index : indices) {
    result.push_back(lists[index]);
  }
  return result;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_table_with_no_lists_has_one_offset) {
  const stream kept;
  const lanewise::stream_ref own = kept;
  ragged<int> table(own);
  const auto is_empty = [&](const ragged<int>& each) {
    return each.empty() && each.entry_count() == 0 && holds(each.offsets(), {0}) &&
           each.offsets().stream() == own && each.stream() == own;
  };
  BOOST_TEST((is_empty(table) && is_empty(table.clone()) && lists_of(ragged<int>()).empty()));
  write_numbered(table, {2, 1});
  ragged<int> taken = std::move(table);
  BOOST_TEST((is_empty(table) && taken.size() == 2U));  // NOLINT(bugprone-use-after-move)
  swap(table, taken);
  const ragged<int> copy = table.clone();
  table.clear();
  table.synchronize();
  BOOST_TEST((is_empty(table) && is_empty(taken) && lists_of(copy) == numbered_lists<int>({2, 1})));
}

BOOST_AUTO_TEST_CASE(each_entry_is_made_and_visited_once_with_its_list) {
  ragged<int, std::int64_t> table;
  with_each_thread_count([&] {
    for (const std::vector<int>& lengths : mixes_of_lengths()) {
      write_numbered(table, lengths);
      table.for_each(add_list_number{});
      host_lists<std::int64_t> numbers;
      for (const int length : lengths) {
        numbers.emplace_back(length, numbers.size());
      }
      BOOST_TEST((lists_of(table) == numbered_lists<int>(lengths) && lists_of<1>(table) == numbers),
                 lengths.size() << " lists");
    }
  });
}

BOOST_AUTO_TEST_CASE(a_function_of_a_const_table_may_add_to_a_grid) {
  ragged<int> table;
  write_numbered(table, {700, 0, 2});
  lanewise::fixed_point_array<double> grid(3, 1);
  std::as_const(table).for_each(count_in_grid{grid.view()});
  lanewise::device_array<double> counts;
  grid.copy_to(counts);
  BOOST_TEST(holds(counts, {700, 0, 2}));
}

BOOST_AUTO_TEST_CASE(generate_may_read_the_old_lists_and_keeps_their_memory) {
  ragged<int> table;
  write_numbered(table, {6, 0, 4});
  const auto entries = table.entries().column<0>();
  table.generate(3, odd_entries_backwards{table.offsets(), entries});
  BOOST_TEST((lists_of(table) == host_lists<int>{{5, 3, 1}, {}, {200009, 200007}}));
  BOOST_TEST(table.entries().column<0>().data() == entries.data());
}

BOOST_AUTO_TEST_CASE(a_function_that_changes_its_mind_changes_nothing) {
  ragged<int> table;
  write_numbered(table, {30, 1});
  for (const int change : {-1, 100000}) {
    ints length{3};
    BOOST_TEST(throws<std::logic_error>([&] { table.generate(3, fickle{length, change}); },
                                        {"ragged::generate", "list 2"}));
    BOOST_TEST((lists_of(table) == numbered_lists<int>({30, 1})));
  }
}

BOOST_AUTO_TEST_CASE(lists_follow_their_indices) {
  std::mt19937 random(3);
  ragged<int, spelt<3>, spelt<24>, std::uint16_t> source;
  decltype(source) target;
  for (const std::vector<int>& lengths : mixes_of_lengths()) {
    write_numbered(source, lengths);
    std::vector<int> indices(lengths.size() + lengths.size() / 2);
    std::generate(indices.begin(), indices.end(), [&] { return random() % lengths.size(); });
    target.gather_from(source, ints(indices));
    BOOST_TEST((lists_of(target) == chosen(lists_of(source), indices) &&
                lists_of<1>(target) == chosen(lists_of<1>(source), indices) &&
                lists_of<2>(target) == chosen(lists_of<2>(source), indices) &&
                lists_of<3>(target) == chosen(lists_of<3>(source), indices)),
               lengths.size() << " lists");
  }
}

BOOST_AUTO_TEST_CASE(wide_entries_are_gathered_too) {
  ragged<spelt<1001>> source;
  ragged<spelt<1001>> target;
  write_numbered(source, {40, 0, 3});
  target.gather_from(source, lanewise::device_array<std::uint64_t>{2, 0, 1, 0},
                     lanewise::unchecked);
  BOOST_TEST((lists_of(target) == chosen(lists_of(source), {2, 0, 1, 0})));
}

BOOST_AUTO_TEST_CASE(a_bad_gather_or_too_little_memory_changes_nothing) {
  counting_resource resource;
  ragged<int> source;
  ragged<int> target({}, &resource);
  write_numbered(source, {5000, 2});
  write_numbered(target, {1, 2, 3});
  BOOST_TEST(throws<std::out_of_range>([&] { target.gather_from(source, ints{0, 2}); },
                                       {"index 2 at position 1"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { target.gather_from(target, ints{0}); }));
  resource.limit_bytes = resource.live_bytes + 10000;
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { target.gather_from(source, ints{0}); }));
  BOOST_TEST(throws<lanewise::out_of_memory>([&] { write_numbered(target, {5000}); }));
  BOOST_TEST((lists_of(target) == numbered_lists<int>({1, 2, 3})));
}

BOOST_AUTO_TEST_SUITE_END()
