// Finds the views that a user's function holds, so that a launch can be ordered with their streams.
//
// C++ cannot list a struct's members, but copying the struct runs each member's copy constructor,
// however deeply it lies. So the launcher copies the function once, while views report their
// copies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/backend/call.hpp>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// While one of these lives, it notes the views that its thread copies.
class view_search {
 public:
  /// It passes over those that are at `home`.
  explicit view_search(const stream_on_device& home) noexcept
      : home_(home), outer_(std::exchange(current, this)) {}
  view_search(const view_search&) = delete;
  view_search& operator=(const view_search&) = delete;
  ~view_search() { current = outer_; }

  static void report(const stream_on_device& view) {
    if (current != nullptr) {
      current->note(view);
    }
  }

  std::vector<stream_on_device> found;  ///< Each stream once.

 private:
  [[gnu::noinline]] void note(const stream_on_device& view) {
    const auto covers = [&](const stream_on_device& known) {
      return view.stream == known.stream &&
             (view.device == known.device || view.device == any_device);
    };
    if (!covers(home_) && std::none_of(found.begin(), found.end(), covers)) {
      found.push_back(view);
    }
  }

  static inline thread_local view_search* current = nullptr;
  stream_on_device home_;
  view_search* outer_;
};

/// Where the views in `holder` are, other than at `home`.
template <class Holder>
std::vector<stream_on_device> foreign_views_in(const Holder& holder, const stream_on_device& home) {
  view_search search(home);
  static_cast<void>(Holder(holder));
  return std::move(search.found);
}

// Only the CUDA back end has these three.

/// Orders a call after the view's stream. Throws unless it runs on that view's device.
void follow_held_view(const call& caller, const stream_on_device& view, int device);
void let_held_view_follow(const call& caller, stream_ref view);

/// Waits for the stream, unless that would touch a graph capture.
void wait_for_host_access(const stream_on_device& where);

/// What every view knows besides its address. Only its copy is more than a copy of its bytes. Its
/// move is not, which is what lets a view, or a struct that holds one, be an element.
struct view_extent {
  std::size_t size = 0;
  stream_on_device where;

  view_extent() = default;
  LANEWISE_HOST_DEVICE view_extent(std::size_t count, const stream_on_device& home) noexcept
      : size(count), where(home) {}
  view_extent(view_extent&&) = default;
  view_extent& operator=(view_extent&&) = default;

  LANEWISE_HOST_DEVICE view_extent(const view_extent& other)
      : size(other.size), where(other.where) {
    if constexpr (has_streams) {
      LANEWISE_ON_HOST(size > 0 ? view_search::report(where) : void();)
    }
  }

  LANEWISE_HOST_DEVICE view_extent& operator=(const view_extent& other) {
    return *this = view_extent(other);
  }

  /// Comes before the host gets an address, which it may read or write at once.
  LANEWISE_HOST_DEVICE void await_host_access() const {
    if constexpr (has_streams) {
      LANEWISE_ON_HOST(where.is_open_to_host ? wait_for_host_access(where) : void();)
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
