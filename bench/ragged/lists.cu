// Ragged tables: a pair force beside hand-written kernels, and the rest beside a copy.
#include <memory>
#include <string>

#include "support/gas.hpp"
#include "support/lengths.hpp"

namespace bench {
namespace {

constexpr double force_entries = 100e6;

/// Made-up lists, whose rows lie in runs on both sides of their own.
struct nearby_rows {
  length_of lengths;
  std::size_t size;

  __device__ void operator()(std::size_t i, lanewise::list_writer<std::uint32_t>& list) const {
    const std::size_t length = lengths(i);
    std::size_t row = (i + size - length * 2 % size) % size;
    for (std::size_t entry = 0; entry < length; ++entry) {
      row += 1 + random_bits(i * 1024 + entry) % 7;
      list.add(static_cast<std::uint32_t>(row % size));
    }
  }
};

/// Lennard-Jones's, with a soft core since the points are random.
struct soft_force {
  periodic_cube box;
  lanewise::device_span<const position3> points;

  __device__ position3 operator()(std::size_t own, std::uint32_t other) const {
    const position3 apart = box.separation(points[own], points[other]);
    const double squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
    const double inverse = 1 / (squared + 1);
    const double sixth = inverse * inverse * inverse;
    const double scale = sixth * (48 * sixth - 24) * inverse;
    return {apart[0] * scale, apart[1] * scale, apart[2] * scale};
  }
};

struct add_forces {
  __device__ position3 operator()(const position3& a, const position3& b) const {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  }
};

template <int Lanes>
__global__ void sum_by_teams(const std::int64_t* __restrict__ offsets,
                             const std::uint32_t* __restrict__ rows, std::size_t size,
                             const __grid_constant__ soft_force force,
                             position3* __restrict__ sums) {
  const std::size_t own = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / Lanes;
  const auto lane = static_cast<int>(threadIdx.x % Lanes);
  position3 sum{};
  if (own < size) {
    const std::uint32_t* const list = rows + offsets[own];
    const auto length = static_cast<int>(offsets[own + 1] - offsets[own]);
    for (int i = lane; i < length; i += Lanes) {
      sum = add_forces{}(sum, force(own, list[i]));
    }
  }
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    for (double& part : sum) {
      part += __shfl_down_sync(~0U, part, distance);
    }
  }
  if (own < size && lane == 0) {
    sums[own] = sum;
  }
}

struct force_is_wrong {
  __device__ int operator()(const position3& found, const position3& right) const {
    const double error =
        fabs(found[0] - right[0]) + fabs(found[1] - right[1]) + fabs(found[2] - right[2]);
    return error < 1e-6 ? 0 : 1;
  }
};

struct force_job : gas {
  neighbour_table near;
  lanewise::soa_pair<position3> sums;  // Those found, and the right ones.

  force_job(std::size_t size, double length) : gas(length, size, even_point{length}), sums(size) {}

  template <int Lanes>
  void sum_by_hand() {
    constexpr int threads = 128;
    sum_by_teams<Lanes><<<cuda::ceil_div(sums.size() * Lanes, threads), threads>>>(
        near.offsets().data(), near.entries().column<0>().data(), sums.size(), {box, points},
        sums.first().data());
  }
};

template <int... Lanes>
std::vector<contender> teams_by_hand(const std::shared_ptr<force_job>& job, const checker& check) {
  return {{std::to_string(Lanes) + "-lanes", [=] { job->sum_by_hand<Lanes>(); }, check, 0.9}...};
}

/// Lists of `equal` lengths are those of a real search, where the lengths are Poisson's.
trial force_trial(spread kind, double mean) {
  const auto size = static_cast<std::size_t>(force_entries / mean);
  const auto job = std::make_shared<force_job>(size, length_for(size, mean));
  kind == spread::equal ? job->near.neighbours_from(job->box, job->points)
                        : job->near.generate(size, nearby_rows{{kind, mean, 0}, size});
  job->sum_by_hand<32>();
  job->sums.second().copy_from(job->sums.first());
  const checker check = [=](const std::function<void()>& run) {
    job->sums.first().fill({1, 1, 1});
    run();
    return job->sums.transform_reduce(0, lanewise::maximum{}, force_is_wrong{}) == 0;
  };
  const auto ours = [=] {
    job->sums.first().reduce_lists_from(job->near, position3{}, add_forces{},
                                        soft_force{job->box, job->points});
  };
  return {job->near.entry_count() * sizeof(std::uint32_t) + size * 2 * sizeof(position3),
          {"lanewise", ours, check},
          teams_by_hand<1, 2, 4, 8, 16, 32>(job, check)};
}

/// Each entry starts as the number of its list.
template <class Entry>
struct own_numbers {
  length_of lengths;

  __device__ void operator()(std::size_t i, lanewise::list_writer<Entry>& list) const {
    for (std::uint64_t left = lengths(i); left > 0; --left) {
      list.add(static_cast<Entry>(i));
    }
  }
};

struct add_own_number {
  template <class Entry>
  __device__ void operator()(std::size_t i, Entry& entry) const {
    entry += static_cast<Entry>(i);
  }
};

/// As after a sort by cell, where lists move within their neighbourhood.
struct shuffled_nearby {
  std::size_t size;

  __device__ std::uint32_t operator()(std::size_t i) const {
    const std::size_t other = i ^ random_bits(i / 1024) % 1024;
    return static_cast<std::uint32_t>(other < size ? other : i);
  }
};

/// Counts the entries of a list that are not `factor` times the number that is expected of it.
template <class Entry, class Expected>
struct wrong_entries {
  lanewise::device_span<const std::int64_t> offsets;
  lanewise::device_span<const Entry> entries;
  length_of lengths;
  Expected expected;
  Entry factor;

  __device__ int operator()(std::size_t i) const {
    bool is_right = offsets[i + 1] - offsets[i] == static_cast<std::int64_t>(lengths(expected(i)));
    for (std::int64_t entry = offsets[i]; entry < offsets[i + 1]; ++entry) {
      is_right = is_right && entries[entry] == factor * expected(i);
    }
    return is_right ? 0 : 1;
  }
};

template <class Entry, class Expected>
bool holds_numbers(const lanewise::ragged<Entry>& table, length_of lengths, Expected expected,
                   Entry factor) {
  lanewise::device_array<int> wrong(table.size());
  wrong.generate(wrong_entries<Entry, Expected>{
      table.offsets(), table.entries().template column<0>(), lengths, expected, factor});
  return wrong.max() == 0;
}

template <class Entry>
trial entry_trial(length_of lengths, bool gathers) {
  const auto size = static_cast<std::size_t>(gibibyte / (sizeof(Entry) * lengths.mean));
  const auto table = std::make_shared<lanewise::ragged<Entry>>();
  table->generate(size, own_numbers<Entry>{lengths});
  const std::size_t bytes = table->entry_count() * sizeof(Entry);
  if (!gathers) {
    const checker check = [=](const std::function<void()>& run) {
      run();
      return holds_numbers(*table, lengths, cuda::std::identity{}, Entry{2});
    };
    return {2 * bytes,
            {"lanewise", [=] { table->for_each(add_own_number{}); }, check},
            {plain_copy(bytes, 0.7)}};
  }
  const auto gathered = std::make_shared<lanewise::ragged<Entry>>();
  const auto order = std::make_shared<lanewise::device_array<std::uint32_t>>(size);
  order->generate(shuffled_nearby{size});
  const checker check = [=](const std::function<void()>& run) {
    run();
    return gathered->size() == size &&
           holds_numbers(*gathered, lengths, shuffled_nearby{size}, Entry{1});
  };
  return {2 * bytes,
          {"lanewise", [=] { gathered->gather_from(*table, *order); }, check},
          {plain_copy(bytes, 0.7)}};
}

template <class Entry>
void add_entry_cases(const std::string& name, length_of lengths) {
  add_case("for_each_entry/" + name, event_time,
           [=] { return entry_trial<Entry>(lengths, false); });
  add_case("gather_lists/" + name, event_time, [=] { return entry_trial<Entry>(lengths, true); });
}

}  // namespace

void add_ragged_cases() {
  const std::pair<const char*, spread> kinds[] = {{"even", spread::equal},
                                                  {"uniform", spread::uniform},
                                                  {"heavy_tailed", spread::heavy_tailed}};
  for (const auto& [name, kind] : kinds) {
    for (const int mean : {6, 20, 75, 300}) {
      const std::string lists = std::string(name) + "/" + std::to_string(mean);
      const length_of lengths{kind, static_cast<double>(mean), 0};
      add_case("reduce_lists/" + lists, event_time,
               [=] { return force_trial(lengths.kind, lengths.mean); });
      if (kind != spread::uniform) {
        add_entry_cases<std::uint32_t>("4B/" + lists, lengths);
        add_entry_cases<std::uint64_t>("8B/" + lists, lengths);
      }
    }
  }
}

}  // namespace bench
