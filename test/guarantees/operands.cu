// The data is written and compared by Thrust, so that it does not rest on what is being tested.
#include <thrust/tabulate.h>

#include <algorithm>
#include <lanewise/thrust.hpp>

#include "guarantees/starting_rows.hpp"

namespace guarantees {
namespace {

struct small_number {
  std::uint32_t seed;

  LANEWISE_HOST_DEVICE float operator()(std::size_t i) const {
    return noise{period, seed}(i) * 0.25F;
  }
};

/// The periods backwards, and each one's rows shuffled.
struct shuffled_row {
  std::size_t size;
  std::size_t stride;

  LANEWISE_HOST_DEVICE std::uint64_t operator()(std::size_t i) const {
    return size - period - i / period * period + i % period * stride % period;
  }
};

struct every_third {
  std::size_t first;

  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::size_t i) const {
    return i % 3 == first ? 1 : 0;
  }
};

/// An empty segment and three others in each period.
struct segment_start {
  std::size_t length;

  LANEWISE_HOST_DEVICE std::int64_t operator()(std::size_t i) const {
    const std::size_t within = i % offsets_per_period;
    return static_cast<std::int64_t>(i / offsets_per_period * period +
                                     (within < 2 ? 0 : within * within * length));
  }
};

struct blank_segment {
  LANEWISE_HOST_DEVICE void operator()(std::size_t i,
                                       lanewise::list_writer<std::uint32_t>& list) const {
    const segment_start start{inputs_seed};
    for (std::int64_t entry = start(i); entry < start(i + 1); ++entry) {
      list.add(0);
    }
  }
};

struct follows_period {
  lanewise::device_span<const std::uint8_t> bytes;
  lanewise::device_span<const std::uint8_t> one_period;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const {
    return bytes[i] == one_period[i % one_period.size()];
  }
};

template <class T>
auto bytes_of(lanewise::device_span<T> elements) {
  using byte = std::conditional_t<std::is_const_v<T>, const std::uint8_t, std::uint8_t>;
  return lanewise::device_span(reinterpret_cast<byte*>(elements.data()),
                               elements.size() * sizeof(T), elements.stream());
}

template <class T, class Function>
void tabulate(lanewise::device_span<T> elements, Function function) {
  thrust::tabulate(lanewise::exec_policy(elements.stream()), elements.begin(), elements.end(),
                   function);
}

template <class T>
void write_noise(lanewise::device_span<T> elements, std::uint32_t seed, std::size_t rows = period) {
  tabulate(bytes_of(elements), noise{rows * sizeof(T), seed});
}

void write_noise(wide_table& rows, std::uint32_t seed) {
  write_noise(rows.first(), seed, wide_rows_per_period);
  write_noise(rows.second(), seed + 10, wide_rows_per_period);
}

template <class Container>
Container make(const setting& chosen, part which, std::size_t size) {
  return {chosen.parts[which] ? size : 0, lanewise::no_init,
          which < source ? chosen.target_stream : chosen.input_stream, chosen.resource};
}

list_table make_lists(const setting& chosen, part which) {
  list_table made(which < source ? chosen.target_stream : chosen.input_stream, chosen.resource);
  if (chosen.parts[which]) {
    made.generate(chosen.periods * offsets_per_period, blank_segment{});
  }
  return made;
}

template <class Containers>
void write_inputs(Containers& all, std::size_t size, std::uint32_t seed) {
  write_noise(std::get<source>(all).first(), seed + flags_seed);
  write_noise(std::get<source>(all).second(), seed + counts_seed);
  write_noise(std::get<source_records>(all).view(), seed + 3);
  write_noise(std::get<source_lists>(all).entries().template column<0>(), seed + 6);
  write_noise(std::get<wide_source>(all), seed + 5);
  tabulate(std::get<numbers>(all).view(), small_number{seed + 4});
  tabulate(std::get<marks>(all).view(), every_third{(seed - inputs_seed) % 3});
  tabulate(std::get<indices>(all).view(), shuffled_row{size, seed});
  tabulate(std::get<offsets>(all).view(), segment_start{seed});
}

}  // namespace

operands::operands(const setting& chosen)
    : size_(chosen.periods * period),
      input_stream_(chosen.input_stream),
      containers_(make<table>(chosen, target, size_),
                  make<lanewise::device_array<record>>(chosen, records, size_),
                  make<byte_array>(chosen, flat, 2 * size_),
                  make<lanewise::device_array<std::int64_t>>(chosen, result, 1),
                  make<wide_table>(chosen, wide_target, chosen.periods * wide_rows_per_period),
                  make<lanewise::device_array<std::uint64_t>>(chosen, positions, size_),
                  make<float_array>(chosen, sums, chosen.periods * offsets_per_period),
                  make<float_array>(chosen, cells, size_), make_lists(chosen, lists),
                  lanewise::fixed_point_array<float>(chosen.parts[grid] ? size_ : 0, 64,
                                                     chosen.target_stream, chosen.resource),
                  chosen.parts[people]
                      ? marked_population(size_, chosen.target_stream, chosen.resource)
                      : marked_population(),
                  make<table>(chosen, source, size_),
                  make<wide_table>(chosen, wide_source, chosen.periods * wide_rows_per_period),
                  make<lanewise::device_array<record>>(chosen, source_records, size_),
                  make_lists(chosen, source_lists), make<float_array>(chosen, numbers, size_),
                  make<byte_array>(chosen, marks, size_),
                  make<lanewise::device_array<std::uint64_t>>(chosen, indices, size_),
                  make<lanewise::device_array<std::int64_t>>(
                      chosen, offsets, chosen.periods * offsets_per_period + 1)) {
  load_targets();
  load_inputs();
}

void operands::load_targets() {
  write_noise(std::get<target>(containers_).first(), flags_seed);
  write_noise(std::get<target>(containers_).second(), counts_seed);
  write_noise(std::get<records>(containers_).view(), 3);
  write_noise(std::get<flat>(containers_).view(), 4);
  write_noise(std::get<wide_target>(containers_), 5);
  write_noise(std::get<positions>(containers_).view(), 6);
  write_noise(std::get<sums>(containers_).view(), 7, offsets_per_period);
  write_noise(std::get<lists>(containers_).entries().column<0>(), 9);
  tabulate(std::get<cells>(containers_).view(), small_number{8});
  tabulate(std::get<result>(containers_).view(), segment_start{});  // Zero.
  returned.clear();
}

void operands::load_inputs() { write_inputs(containers_, size_, inputs_seed); }

void operands::spoil_inputs() { write_inputs(containers_, size_, inputs_seed + 20); }

void operands::destroy_inputs() {
  std::get<source>(containers_) = table();
  std::get<wide_source>(containers_) = wide_table();
  std::get<source_records>(containers_) = {};
  std::get<source_lists>(containers_) = {};
  std::get<numbers>(containers_) = {};
  std::get<marks>(containers_) = {};
  std::get<indices>(containers_) = {};
  std::get<offsets>(containers_) = {};
}

void operands::cramp_targets() {
  const auto cramp = [](auto& container) {
    container.resize(std::min<std::size_t>(container.size(), 1));
    container.shrink_to_fit();
  };
  cramp(std::get<target>(containers_));
  cramp(std::get<records>(containers_));
  cramp(std::get<flat>(containers_));
  cramp(std::get<wide_target>(containers_));
  cramp(std::get<positions>(containers_));
  cramp(std::get<sums>(containers_));
  cramp(std::get<cells>(containers_));
  const list_table dropped = std::move(std::get<lists>(containers_));
}

std::vector<lanewise::device_span<const std::uint8_t>> operands::written_bytes() const {
  return {bytes_of(std::get<target>(containers_).first()),
          bytes_of(std::get<target>(containers_).second()),
          bytes_of(std::get<records>(containers_).view()),
          bytes_of(std::get<flat>(containers_).view()),
          bytes_of(std::get<wide_target>(containers_).first()),
          bytes_of(std::get<wide_target>(containers_).second()),
          bytes_of(std::get<positions>(containers_).view()),
          bytes_of(std::get<sums>(containers_).view()),
          bytes_of(std::get<cells>(containers_).view()),
          bytes_of(std::get<lists>(containers_).entries().column<0>())};
}

std::vector<std::pair<const void*, std::size_t>> operands::storage() const {
  std::vector<std::pair<const void*, std::size_t>> all;
  const auto note = [&](const auto& container) {
    for (const auto& column : lanewise::detail::access::ranges(container)) {
      all.emplace_back(column.data, container.capacity());
    }
  };
  note(std::get<target>(containers_));
  note(std::get<records>(containers_));
  note(std::get<flat>(containers_));
  note(std::get<result>(containers_));
  note(std::get<wide_target>(containers_));
  note(std::get<positions>(containers_));
  note(std::get<sums>(containers_));
  note(std::get<cells>(containers_));
  return all;
}

std::vector<double> operands::values() const {
  std::vector<double> all = returned;
  for (const std::int64_t value : std::get<result>(containers_).to_host()) {
    all.push_back(static_cast<double>(value));
  }
  return all;
}

outcome operands::read() const {
  outcome found{{}, values()};
  for (const auto& bytes : written_bytes()) {
    found.columns.push_back(bytes.to_host());
  }
  return found;
}

bool operands::repeats(const outcome& reference, bool adds_up) const {
  const std::size_t periods = size_ / period;
  std::vector<double> expected = reference.values;
  for (double& value : expected) {
    value *= adds_up ? static_cast<double>(periods) : 1;
  }
  return values() == expected &&
         std::equal(reference.columns.begin(), reference.columns.end(), written_bytes().begin(),
                    [&](const std::vector<std::uint8_t>& one_period, const auto& bytes) {
                      const byte_array on_device(one_period, bytes.stream());
                      return bytes.size() == periods * one_period.size() &&
                             holds_for_all(bytes.stream(), bytes.size(),
                                           follows_period{bytes, on_device});
                    });
}

}  // namespace guarantees
