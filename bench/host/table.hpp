// The table that the CPU's operations on rows work on. Thrust takes it as a zip, and the standard
// library a column at a time.
#pragma once

#include <thrust/equal.h>

#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "host/host.hpp"

namespace bench {

using table = lanewise::soa<double, double, double, std::int64_t, float, std::uint8_t>;
using row_list = std::vector<std::uint32_t>;

inline std::size_t row_count() { return array_bytes() / 32; }
inline std::size_t table_bytes() { return 37 * row_count(); }

struct row_of {
  auto operator()(std::size_t i) const { return cuda::std::tuple(i * 3, i * 5, i * 7, i, i, i); }
};

struct workspace {
  table rows{row_count()};
  table other{row_count()};
  lanewise::device_array<bool> flags{row_count(), lanewise::no_init};
  lanewise::device_array<std::uint32_t> keys{row_count(), lanewise::no_init};
  lanewise::device_array<std::uint32_t> spare_keys{row_count(), lanewise::no_init};
  lanewise::device_array<std::uint32_t> order{row_count(), lanewise::no_init};
  lanewise::device_array<std::uint32_t> offsets;
};

/// `result` is to start with the rows that were `origins`.
inline trial table_trial(const std::shared_ptr<workspace>& on, table workspace::* result,
                         const row_list& origins, const ways& all) {
  const auto check = [=](const action& run) {
    on->rows.generate(row_of{});
    on->other.fill(0, 0, 0, 0, 0, 0);
    run();
    table expected(origins.size());
    expected.generate([rows = origins.data()](std::size_t i) { return row_of{}(rows[i]); });
    return thrust::equal(expected.cbegin(), expected.cend(), ((*on).*result).cbegin());
  };
  return host_trial(2 * table_bytes(), all, check);
}

/// Calls `use` with the data of each column of `rows`, and of the same one of `other`.
template <class Use, std::size_t... Is>
void each_column(workspace& on, Use use, std::index_sequence<Is...> /*all*/) {
  (use(on.rows.column<Is>().data(), on.other.column<Is>().data()), ...);
}

template <class Use>
action by_column(const std::shared_ptr<workspace>& on, Use use) {
  return [=] { each_column(*on, use, std::make_index_sequence<6>{}); };
}

inline row_list all_rows() {
  row_list rows(row_count());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace bench
