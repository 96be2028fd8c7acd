// What the tests need from the back end, so that one set of test bodies serves both.
#pragma once

#include <cstddef>
#include <lanewise/lanewise.hpp>
#include <string>

namespace support {

/// The exit status that CTest reports as skipped.
inline constexpr int skip_status = 77;

/// Why the back end cannot run here, or nothing if it can.
std::string why_unusable();

/// Bytes that the library must not read until they are allowed again. Only ASan can tell.
void forbid(const std::byte* first, std::size_t bytes);
void allow(const std::byte* first, std::size_t bytes);

/// Never on the host back end.
bool is_on_the_device(const void* pointer);

/// Whether this is the host back end, and it does not imitate a GPU.
bool takes_cpu_paths();

/// Only on the CUDA back end.
std::size_t free_device_bytes();

/// Only on the host back end: what the program has of the C library's heap.
std::size_t heap_bytes();

/// A stream that does not wait for the default one.
class stream {
 public:
  stream();
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream();  // NOLINT(performance-trivially-destructible): only on the host back end.

  [[nodiscard]] lanewise::detail::native_stream get() const { return handle_; }

  /// Keeps later work on the stream from starting for a while.
  void delay(int milliseconds = 20) const;

 private:
  lanewise::detail::native_stream handle_ = nullptr;
};

}  // namespace support
