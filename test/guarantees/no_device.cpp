// With every GPU hidden, the first use throws an error that points to the host back end.
#include <cstdio>
#include <lanewise/lanewise.hpp>
#include <string_view>

int main() {  // NOLINT(bugprone-exception-escape): that fails the test.
  try {
    const lanewise::device_array<int> array(3);
  } catch (const lanewise::cuda_error& error) {
    std::puts(error.what());
    const bool explains =
        std::string_view(error.what()).find("LANEWISE_BACKEND=host") != std::string_view::npos;
    return explains && error.code() != cudaSuccess ? 0 : 1;
  }
  return 1;
}
