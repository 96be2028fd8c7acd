// The command line of the demo and the simulations.
#pragma once

#include <charconv>
#include <cstddef>
#include <stdexcept>
#include <string>

inline std::size_t parse_count(const std::string& what, const std::string& text) {
  std::size_t count = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result parsed = std::from_chars(text.data(), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end || count == 0) {
    throw std::invalid_argument(what + " must be a whole number above 0, not '" + text + "'");
  }
  return count;
}
