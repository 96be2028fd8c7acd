// Finds a stream's context among those that the library has met, and forgets those that are gone.
#include <list>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "backend/cuda/context.hpp"
#include "backend/memory.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// CUDA's number for a context. Unlike a handle, it is never reused.
using context_id = unsigned long long;

context_id id_of(const char* operation, CUcontext handle) {
  context_id id = 0;
  check(driver(operation).context_id(handle, &id), operation, "cuCtxGetId");
  return id;
}

class known_contexts {
 public:
  context& find_or_add(const char* operation, CUcontext handle, context_id id) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_id_.find(id); known != by_id_.end()) {
      return *known->second;
    }
    forget_destroyed(operation);
    const context_scope inside(operation, handle);
    const life_sign sign(operation);
    const context_id owner = id_of(operation, sign.owner(operation));
    if (by_id_.count(owner) == 0) {
      by_id_[owner] = all_.emplace_back(std::make_shared<context>(operation, sign)).get();
    }  // Or else it is a green context. Its sign is left, since freeing it would wait.
    return *(by_id_[id] = by_id_[owner]);
  }

  std::vector<std::shared_ptr<context>> living(const char* operation) {
    const std::scoped_lock lock(mutex_);
    forget_destroyed(operation);
    return all_;
  }

 private:
  void forget_destroyed(const char* operation) {
    for (auto each = all_.begin(); each != all_.end();) {
      if ((*each)->is_alive(operation)) {
        ++each;
        continue;
      }
      destroyed_.push_back(*each);
      for (auto name = by_id_.begin(); name != by_id_.end();) {
        name = name->second == each->get() ? by_id_.erase(name) : std::next(name);
      }
      each = all_.erase(each);
    }
    destroyed_.remove_if([&](const auto& each) { return each->release_remains(operation); });
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<context>> all_;
  std::list<std::shared_ptr<context>> destroyed_;
  std::unordered_map<context_id, context*> by_id_;  // A green context leads to its primary one.
};

}  // namespace

context& context_of(const call& caller) {
  thread_local context_id last_id = 0;
  thread_local context* last = nullptr;

  const driver_calls& calls = driver(caller.operation);
  CUcontext handle = nullptr;
  context_id id = 0;
  const auto find_handle = [&] {  // Asking the legacy stream would spoil a blocking one's capture.
    return is_default(caller.stream) ? calls.current_context(&handle)
                                     : calls.stream_context(caller.stream, &handle);
  };
  if (last != nullptr && find_handle() == CUDA_SUCCESS &&
      calls.context_id(handle, &id) == CUDA_SUCCESS && id == last_id) {
    return *last;
  }

  // Those calls fail where the runtime has yet to start a context, as it does for this scope.
  const device_scope scope(caller.operation, {caller.stream});
  check(find_handle(), caller.operation, "finding the stream's context");
  id = id_of(caller.operation, handle);
  last = &immortal<known_contexts>().find_or_add(caller.operation, handle, id);
  last_id = id;
  return *last;
}

void trim_kept_memory() {
  constexpr const char* operation = "trim_memory";
  const auto all = immortal<known_contexts>().living(operation);
  // A pool counts memory as free only once the host has seen its stream get that far, and that
  // stream may be another context's.
  for (const auto& each : all) {
    const context_scope inside(operation, each->handle());
    check(cudaDeviceSynchronize(), operation, "cudaDeviceSynchronize");
  }
  for (const auto& each : all) {
    each->trim(operation);
  }
  immortal<known_contexts>().living(
      operation);  // That wait may have emptied a destroyed one's pool.
}

}  // namespace detail
LANEWISE_END_NAMESPACE
