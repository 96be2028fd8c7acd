// How the examples show their results and their errors.
#pragma once

#include <exception>
#include <iostream>
#include <vector>

template <class T>
void print(const char* title, const std::vector<T>& values) {
  std::cout << title << ':';
  for (const T& value : values) {
    std::cout << ' ' << value;
  }
  std::cout << '\n';
}

/// Returns the program's exit status.
inline int complain(const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
