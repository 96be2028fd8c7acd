// The exceptions that lanewise adds to the standard ones.
#pragma once

#include <lanewise/detail/backend/config.hpp>
#include <new>
#include <stdexcept>
#include <string>

LANEWISE_BEGIN_NAMESPACE

/// An allocation failed. Every container is as it was before the call.
class out_of_memory : public std::bad_alloc {
 public:
  /// For a resource of your own to throw.
  explicit out_of_memory(const std::string& message) : message_(message) {}

  /// Names the operation and the size.
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without allocating.
};

/// Any other failure of CUDA, a missing GPU or driver included.
class cuda_error : public std::runtime_error {
 public:
  /// `code` is a `cudaError_t`.
  cuda_error(detail::native_error code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  /// The `cudaError_t`.
  [[nodiscard]] detail::native_error code() const noexcept { return code_; }

 private:
  detail::native_error code_;
};

LANEWISE_END_NAMESPACE
