// The data is written and compared by Thrust, so that it does not rest on what is being tested.
#include <thrust/count.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <lanewise/thrust.hpp>

#include "embedding/operands.hpp"

namespace embedding {
namespace {

constexpr std::size_t offsets_per_period = 4;

struct noise {
  std::size_t period_bytes;
  std::uint32_t seed;

  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::size_t i) const {
    const std::uint32_t mixed =
        (static_cast<std::uint32_t>(i % period_bytes) + seed * 40503) * 2654435761U;
    return static_cast<std::uint8_t>((mixed ^ mixed >> 15) * 2246822519U >> 24);
  }
};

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

/// An empty segment and three others in each period.
struct segment_start {
  std::size_t length;

  LANEWISE_HOST_DEVICE std::int64_t operator()(std::size_t i) const {
    const std::size_t within = i % offsets_per_period;
    return static_cast<std::int64_t>(i / offsets_per_period * period +
                                     (within < 2 ? 0 : within * within * length));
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
void write_noise(lanewise::device_span<T> elements, std::uint32_t seed) {
  tabulate(bytes_of(elements), noise{period * sizeof(T), seed});
}

template <class Container>
Container make(const setting& chosen, part which, std::size_t size) {
  return {chosen.parts[which] ? size : 0, lanewise::no_init,
          which < source ? chosen.target_stream : chosen.input_stream, chosen.resource};
}

template <class Containers>
void write_inputs(Containers& all, std::size_t size, std::uint32_t seed) {
  write_noise(std::get<source>(all).first(), seed + 1);
  write_noise(std::get<source>(all).second(), seed + 2);
  write_noise(std::get<source_records>(all).view(), seed + 3);
  tabulate(std::get<numbers>(all).view(), small_number{seed + 4});
  tabulate(std::get<indices>(all).view(), shuffled_row{size, seed});
  tabulate(std::get<offsets>(all).view(), segment_start{seed});
}

}  // namespace

operands::operands(const setting& chosen)
    : size_(chosen.periods * period),
      containers_(make<table>(chosen, target, size_),
                  make<lanewise::device_array<record>>(chosen, records, size_),
                  make<byte_array>(chosen, flat, 2 * size_),
                  make<lanewise::device_array<std::int64_t>>(chosen, result, 1),
                  make<table>(chosen, source, size_),
                  make<lanewise::device_array<record>>(chosen, source_records, size_),
                  make<lanewise::device_array<float>>(chosen, numbers, size_),
                  make<lanewise::device_array<std::uint64_t>>(chosen, indices, size_),
                  make<lanewise::device_array<std::int64_t>>(
                      chosen, offsets, chosen.periods * offsets_per_period + 1)) {
  load_targets();
  load_inputs();
}

void operands::load_targets() {
  write_noise(std::get<target>(containers_).first(), 1);
  write_noise(std::get<target>(containers_).second(), 2);
  write_noise(std::get<records>(containers_).view(), 3);
  write_noise(std::get<flat>(containers_).view(), 4);
  tabulate(std::get<result>(containers_).view(), segment_start{});  // Zero.
  returned.clear();
}

void operands::load_inputs() { write_inputs(containers_, size_, 50); }

void operands::spoil_inputs() { write_inputs(containers_, size_, 70); }

void operands::destroy_inputs() {
  std::get<source>(containers_) = table();
  std::get<source_records>(containers_) = {};
  std::get<numbers>(containers_) = {};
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
}

std::vector<lanewise::device_span<const std::uint8_t>> operands::written_bytes() const {
  return {bytes_of(std::get<target>(containers_).first()),
          bytes_of(std::get<target>(containers_).second()),
          bytes_of(std::get<records>(containers_).view()),
          bytes_of(std::get<flat>(containers_).view())};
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
                      const thrust::counting_iterator<std::size_t> place(0);
                      return bytes.size() == periods * one_period.size() &&
                             thrust::count_if(lanewise::exec_policy(bytes.stream()), place,
                                              place + bytes.size(),
                                              follows_period{bytes, on_device}) ==
                                 static_cast<std::ptrdiff_t>(bytes.size());
                    });
}

}  // namespace embedding
