#pragma once

#include <lanewise/stream_ref.hpp>
#include <memory>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct stream_deleter {
  void operator()(native_stream handle) const noexcept;
};

}  // namespace detail

/// Owns a stream of the current device, which is ordered with the default stream and can be
/// captured. It must outlive the containers and views that are given it.
///
/// It can be moved but not copied, and one that is moved from names the default stream.
class stream {
 public:
  /// Throws `cuda_error`.
  stream();

  ///@{
  /// As on a `stream_ref`.
  [[nodiscard]] detail::native_stream get() const noexcept { return stream_ref(handle_).get(); }
  operator detail::native_stream() const noexcept { return get(); }
  void synchronize() const { stream_ref(handle_).synchronize(); }
  void wait_for(stream_ref other) const { stream_ref(handle_).wait_for(other); }
  ///@}

 private:
  std::unique_ptr<CUstream_st, detail::stream_deleter> handle_;
};

LANEWISE_END_NAMESPACE
