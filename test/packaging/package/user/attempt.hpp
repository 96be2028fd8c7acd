#pragma once

#include <cstdio>
#include <lanewise/errors.hpp>
#include <string_view>

/// An exit status: 0 if `check` holds, 77 if there is no GPU to try it on, and otherwise 1.
template <class Check>
int attempt(Check check) {
  try {
    return check() ? 0 : 1;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return std::string_view(error.what()).find("no usable GPU") != std::string_view::npos ? 77 : 1;
  }
}
