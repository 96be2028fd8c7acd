#include "backend/cuda/orphans.hpp"

#include <atomic>
#include <list>
#include <mutex>

#include "backend/cuda/handles.hpp"
#include "backend/memory.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct orphan {
  void* block = nullptr;
  int device = 0;
  std::atomic<bool> is_in_graph{false};
};

struct orphanage {
  std::mutex mutex;
  std::list<orphan> orphans;
};

void leave_graph(void* held) { static_cast<orphan*>(held)->is_in_graph = false; }

}  // namespace

bool adopt_if_captured(void* block, cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t answer = cudaStreamIsCapturing(stream, &status);
  ignore(answer);
  // The legacy stream gives that error while a blocking stream is being captured.
  if (status == cudaStreamCaptureStatusNone && answer != cudaErrorStreamCaptureImplicit) {
    return false;
  }

  std::list<orphan> one(1);
  orphan& own = one.front();
  own.block = block;
  ignore(cudaGetDevice(&own.device));
  if (answer == cudaSuccess && status == cudaStreamCaptureStatusActive) {
    own.is_in_graph = true;
    ignore(tie_to_graph(capture_of("deallocate", stream).graph, &own, leave_graph));
  }
  auto& [mutex, orphans] = immortal<orphanage>();
  const std::scoped_lock lock(mutex);
  orphans.splice(orphans.end(), one);
  return true;
}

void free_orphans() {
  constexpr const char* operation = "trim_memory";
  auto& [mutex, orphans] = immortal<orphanage>();
  const std::scoped_lock lock(mutex);
  orphans.remove_if([](const orphan& each) {
    if (each.is_in_graph) {
      return false;
    }
    const device_scope scope(operation, each.device);
    check(cudaDeviceSynchronize(), operation, "cudaDeviceSynchronize");
    ignore(cudaFree(each.block));
    return true;
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
