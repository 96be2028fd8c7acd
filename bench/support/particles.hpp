// The table of a particle code, 65 bytes a row, and what the cases that time it share.
#pragma once

#include <thrust/gather.h>

#include <cstdint>
#include <lanewise/thrust.hpp>
#include <memory>
#include <string>

#include "support/pooled.hpp"
#include "support/tables.hpp"

namespace bench {

using particle_table = lanewise::soa<double, double, double, double, double, double, std::int64_t,
                                     float, int, std::uint8_t>;
using index_array = lanewise::device_array<std::uint32_t>;

inline constexpr std::size_t particle_bytes = 65;
inline constexpr std::size_t many_particles = 1 << 24;
inline constexpr std::size_t few_particles = 1 << 17;

inline void add_particle_case(const std::string& name, std::size_t size,
                              const std::function<trial()>& make) {
  add_case(name + (size == few_particles ? "/2^17" : "/2^24"),
           size == few_particles ? time_per_call : time_with_waits, make);
}

/// The columns, where row `i` holds what row `rows[i]` did.
inline operands chosen(const operands& all, const index_array& rows, bool is_scattered = false) {
  return with_each(all, [&](pattern& each) {
    each.size = rows.size();
    each.origins = rows.data();
    each.is_scattered = is_scattered;
  });
}

/// Gives one of CUB's calls its temporary memory once and for all.
template <class Call>
std::function<void()> with_temporary(Call call) {
  std::size_t bytes = 0;
  require(call(nullptr, bytes));
  return [=, memory = make_room<lanewise::device_array<std::byte>>(bytes)]() mutable {
    require(call(memory->data(), bytes));
  };
}

/// Thrust's gather of whole rows.
template <class Table>
void gather_rows(Table& target, const Table& source, const std::uint32_t* rows, std::size_t count) {
  thrust::gather(pooled(), rows, rows + count, source.begin(), target.begin());
}

}  // namespace bench
