#pragma once

#include <lanewise/detail/backend/config.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Stream>
constexpr bool is_native_stream =
    std::is_convertible_v<const Stream&, native_stream> && !std::is_null_pointer_v<Stream>;

template <class Stream, class = void>
inline constexpr bool wraps_native_stream = false;
template <class Stream>
inline constexpr bool
    wraps_native_stream<Stream, std::void_t<decltype(std::declval<const Stream&>().get())>> =
        std::is_same_v<std::decay_t<decltype(std::declval<const Stream&>().get())>, native_stream>;

}  // namespace detail

/// Names a CUDA stream without owning it.
///
/// The default, and stream 0 whatever the compiler's flags, is `cudaStreamLegacy`.
class stream_ref {
 public:
  /// The legacy default stream.
  constexpr stream_ref() noexcept = default;

  /// From a `cudaStream_t`, but not from a literal `0`, which could be meant as a value.
  template <class Stream,
            std::enable_if_t<
                detail::is_native_stream<Stream> && !detail::wraps_native_stream<Stream>, int> = 0>
  constexpr stream_ref(const Stream& stream) : handle_(stream) {}

  /// From any type whose `get()` returns a `cudaStream_t`, such as `cuda::stream_ref`.
  template <class Stream, std::enable_if_t<detail::wraps_native_stream<Stream>, int> = 0>
  constexpr stream_ref(const Stream& stream) : handle_(stream.get()) {}

  /// The `cudaStream_t`; never 0.
  [[nodiscard]] detail::native_stream get() const noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how CUDA defines cudaStreamLegacy.
    return handle_ != nullptr ? handle_ : reinterpret_cast<detail::native_stream>(0x1);
  }

  /// Lets it stand in a kernel launch, a CUDA call or a comparison.
  operator detail::native_stream() const noexcept { return get(); }

  /// Waits for the stream's work. Throws `cuda_error`, also during graph capture.
  void synchronize() const;

  /// Makes later work on this stream follow the work so far on `other`, and does not wait. It is
  /// for your own kernels and for Thrust. During graph capture it orders only streams of the same
  /// capture.
  void wait_for(stream_ref other) const;

 private:
  detail::native_stream handle_ = nullptr;
};

LANEWISE_END_NAMESPACE
