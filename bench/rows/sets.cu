// A `column_set` of separate arrays, beside the `soa` of the same columns.
#include <thrust/sequence.h>

#include "support/particles.hpp"

namespace bench {
namespace {

constexpr std::size_t row_count = 1 << 22;
constexpr double soa_goal = 0.98;

struct scrambled_row {
  LANEWISE_HOST_DEVICE std::uint32_t operator()(std::size_t i) const {
    return static_cast<std::uint32_t>(i ^ random_bits(i / 32) % 32);  // Each row once.
  }
};

/// One row in 64.
struct is_dead {
  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const { return i % 64 == 63; }
};

struct living_row {
  LANEWISE_HOST_DEVICE std::uint32_t operator()(std::size_t i) const {
    return static_cast<std::uint32_t>(i + i / 63);
  }
};

template <class T, class Function>
std::shared_ptr<lanewise::device_array<T>> generated(std::size_t size, Function function) {
  const auto array = make_room<lanewise::device_array<T>>(size);
  array->generate(function);
  return array;
}

/// The same number of columns, held in both ways.
template <std::size_t Count>
struct both_forms {
  using table_type = typename rows_of<double, Count>::table;

  table_type table{row_count, lanewise::no_init};
  std::vector<lanewise::device_array<double>> arrays{Count};
  lanewise::column_set set;

  both_forms() {
    for (auto& array : arrays) {
      set.add(array);
    }
    set.resize(row_count, lanewise::no_init);
  }

  /// Where the columns lie now.
  operands columns(bool of_set) {
    operands all = columns_of(table.view());
    for (std::size_t i = 0; of_set && i < Count; ++i) {
      all[i].first = reinterpret_cast<std::byte*>(arrays[i].data());
    }
    return all;
  }
};

/// `run(rows)` leaves what was in row `origins[i]` in row `i`.
template <std::size_t Count, class Run>
trial set_trial(const std::shared_ptr<index_array>& origins, Run run) {
  const auto forms = std::make_shared<both_forms<Count>>();
  const auto check_of = [=](bool of_set) {
    return [=](const std::function<void()>& once) {
      forms->table.resize(row_count, lanewise::no_init);
      for (const auto& [address, contents] : forms->columns(of_set)) {
        write(address, contents);
      }
      once();
      return all_hold(chosen(forms->columns(of_set), *origins));
    };
  };
  const auto on = [=](auto& rows) {
    rows.resize(row_count, lanewise::no_init);
    run(rows);
  };
  return {2 * row_count * Count * sizeof(double),
          {"lanewise", [=] { on(forms->set); }, check_of(true)},
          {yardstick({"soa", [=] { on(forms->table); }, check_of(false), soa_goal})}};
}

template <std::size_t Count>
void add_sets() {
  const std::string family = "column_set/" + std::to_string(Count) + "_columns/";
  add_case(family + "reverse", time_with_waits, [] {
    const auto origins = make_room<index_array>(row_count);
    thrust::sequence(pooled(), origins->rbegin(), origins->rend());
    return set_trial<Count>(origins, [](auto& rows) { rows.reverse_in_place(); });
  });
  add_case(family + "remove_if", time_with_waits, [] {
    return set_trial<Count>(
        generated<std::uint32_t>(row_count / 64 * 63, living_row{}),
        [dead = generated<bool>(row_count, is_dead{})](auto& rows) { rows.remove_if(*dead); });
  });
  add_case(family + "sort_by", time_with_waits, [] {
    const auto keys = generated<std::uint32_t>(row_count, scrambled_row{});  // Its own inverse.
    return set_trial<Count>(keys, [=](auto& rows) { rows.sort_by(*keys); });
  });
}

}  // namespace

void add_set_cases() {
  add_sets<10>();
  add_sets<40>();
}

}  // namespace bench
