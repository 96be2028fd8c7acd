// Device bytes at a chosen offset, between guard bytes that must be neither read nor written.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/lanewise.hpp>
#include <random>
#include <vector>

#include "support/platform.hpp"

namespace support {

using byte_string = std::vector<std::byte>;

inline byte_string random_bytes(std::size_t size, std::mt19937_64& random) {
  byte_string bytes(size);
  std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::byte>(random()); });
  return bytes;
}

template <class T>
byte_string bytes_of(const std::vector<T>& elements) {
  const auto* const first = reinterpret_cast<const std::byte*>(elements.data());
  return {first, first + elements.size() * sizeof(T)};
}

/// The elements at `rows`, in that order.
inline byte_string gathered(const byte_string& elements, std::size_t element_bytes,
                            const std::vector<std::size_t>& rows) {
  byte_string result(rows.size() * element_bytes);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(&elements[rows[i] * element_bytes], element_bytes, &result[i * element_bytes]);
  }
  return result;
}

class guarded {
 public:
  /// `contents`, `offset` bytes past an address that is aligned to 256.
  guarded(const byte_string& contents, std::size_t offset)
      : start_(guard_bytes + offset), size_(contents.size()), memory_(framed(contents)) {
    forbid_guards();
  }
  guarded(const guarded&) = delete;
  guarded& operator=(const guarded&) = delete;
  ~guarded() { allow(memory_.data(), memory_.size()); }

  template <class T>
  lanewise::device_span<T> as() {
    return {reinterpret_cast<T*>(memory_.data() + start_), size_ / sizeof(T)};
  }

  /// Whether it holds `expected`, and the guards are as they were.
  [[nodiscard]] bool holds(const byte_string& expected) const {
    allow(memory_.data(), memory_.size());
    const bool equal = memory_.to_host() == framed(expected);
    forbid_guards();
    return equal;
  }

 private:
  static constexpr std::size_t guard_bytes = 256;

  [[nodiscard]] byte_string framed(const byte_string& contents) const {
    byte_string all(start_ + contents.size() + guard_bytes, std::byte{0x5a});
    std::copy(contents.begin(), contents.end(), all.data() + start_);
    return all;
  }

  void forbid_guards() const {
    forbid(memory_.data(), start_);
    forbid(memory_.data() + start_ + size_, guard_bytes);
  }

  std::size_t start_;
  std::size_t size_;
  lanewise::device_array<std::byte> memory_;
};

}  // namespace support
