// Populations whose steps are replayed.
#include <stdexcept>

#include "populations/model.hpp"
#include "support/graph.hpp"

BOOST_AUTO_TEST_SUITE(populations_in_graphs)

using namespace support;
using lanewise::device_array;

struct count_in {
  lanewise::fixed_point_span<float> grid;

  template <class... Elements>
  LANEWISE_HOST_DEVICE void operator()(const Elements&... /*row*/) const {
    grid.add(0, 1.0F);
  }
};

BOOST_AUTO_TEST_CASE(thousands_of_replays_with_sorts_are_the_serial_model) {
  const lanewise::stream own;
  id_rows ids = some_ids(3000);
  const id_rows newcomers = some_ids(40);
  auto source = table_of(newcomers);
  source.set_stream(own);
  people crowd = people_of(ids, 40000, own);
  device_array<int> offsets(601, own);
  device_array<float> mass(1, own);
  const life rule{30, 10, 3};
  const graph step(own, [&] {
    crowd.update(rule);
    crowd.sort_by(bin_of_id{600}, 600, offsets);
    crowd.append(source);
    crowd.transform_reduce_into(mass, 0.0F, lanewise::plus{}, mass_of_row{});
  });

  std::vector<int> expected;
  for (int replay = 0; replay < 3000; ++replay) {
    if (takes_next_case()) {
      step.replay(own);
      model_update(rule, ids);
      expected = model_sort({600}, ids);
      ids.insert(ids.end(), newcomers.begin(), newcomers.end());
    }
  }
  BOOST_TEST((holds_people(crowd, ids) && holds(offsets, expected)));
  BOOST_TEST(mass.get(0) == crowd.rows().transform_reduce(0.0F, lanewise::plus{}, mass_of_row{}));
}

BOOST_AUTO_TEST_CASE(running_out_of_room_in_a_replay_is_told_by_the_next_call) {
  const lanewise::stream own;
  people crowd = people_of(some_ids(100), 1000, own);
  const graph doubling(own, [&] { crowd.update(life{0, 1000}); });
  for (int replay = 0; replay < 50; ++replay) {
    doubling.replay(own);
  }
  own.synchronize();
  BOOST_TEST(throws<std::length_error>([&] { crowd.update(life{}); }, {"capacity of 1600"}));
  BOOST_TEST(throws<std::length_error>([&] { return crowd.size(); }, {"capacity of 1600"}));
  crowd.clear();
  crowd.append(table_of(some_ids(3)));
  doubling.replay(own);
  BOOST_TEST(crowd.size() == 6U);
}

BOOST_AUTO_TEST_CASE(a_program_that_reads_only_its_results_hears_of_it_too) {
  const lanewise::stream own;
  lanewise::fixed_point_array<float> grid(1, 1.0F, own);
  device_array<float> mass(1, own);
  device_array<float> copied;  // On another stream.
  const auto says_so = [&](auto measure, auto read) {
    people crowd = people_of(some_ids(100), 1000, own);
    const graph step(own, [&] {
      crowd.update(life{0, 1000});
      measure(crowd);
    });
    for (int replay = 0; replay < 4; ++replay) {  // The last one has too many births.
      step.replay(own);
    }
    return throws<std::length_error>(read, {"an earlier call", "capacity of 1600"});
  };
  BOOST_TEST(says_so([&](people& crowd) { crowd.for_each(count_in{grid.view()}); },
                     [&] {
                       grid.copy_to(copied);
                       return copied.to_host();
                     }));
  BOOST_TEST(says_so(
      [&](people& crowd) {
        crowd.transform_reduce_into(mass, 0.0F, lanewise::plus{}, mass_of_row{});
      },
      [&] { return mass.exact_sum(); }));

  device_array<float> pinned(1, own, lanewise::pinned_memory_resource());
  people crowd = people_of(some_ids(100), 100, own);
  const graph stale(
      own, [&] { crowd.transform_reduce_into(pinned, 0.0F, lanewise::plus{}, mass_of_row{}); });
  crowd.reserve(200);
  stale.replay(own);
  BOOST_TEST(throws<std::logic_error>([&] { return pinned.data(); }, {"graph", "100", "200"}));
}

BOOST_AUTO_TEST_CASE(a_replayed_clear_hides_no_stop) {
  const lanewise::stream own;
  people crowd = people_of(some_ids(100), 100, own);
  people alike(50, own);
  lanewise::population<std::uint64_t> plain(50, own);
  const graph step(own, [&] {
    alike.clear();
    plain.clear();
    crowd.update(life{1000, 700}, alike, plain);
  });
  for (int replay = 0; replay < 30; ++replay) {  // Only the first few have too many births.
    step.replay(own);
  }
  BOOST_TEST(crowd.empty());
  BOOST_TEST(throws<std::length_error>([&] { return alike.size(); }));
}

BOOST_AUTO_TEST_CASE(a_graph_from_before_a_reserve_touches_nothing_and_says_so) {
  const lanewise::stream own;
  const id_rows ids = some_ids(100);
  people crowd = people_of(ids, 200, own);
  device_array<int> offsets(8, own);
  const graph step(own, [&] {
    crowd.update(life{100, 100});
    crowd.sort_by(bin_of_id{7}, 7, offsets);
  });
  crowd.reserve(400);
  const auto rows = crowd.rows();
  step.replay(own);
  BOOST_TEST(throws<std::logic_error>([&] { return crowd.size(); }, {"graph", "200", "400"}));
  BOOST_TEST(holds(rows.column<0>(), ids));
}

BOOST_AUTO_TEST_SUITE_END()
