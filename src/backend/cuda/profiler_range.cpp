// NVTX is only headers. With no profiler attached, each call tests a null pointer and returns.
#include <nvtx3/nvToolsExt.h>

#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("lanewise");
  return handle;
}

}  // namespace

profiler_range::profiler_range(const char* operation) noexcept {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = operation;
  nvtxDomainRangePushEx(domain(), &range);
}

profiler_range::~profiler_range() { nvtxDomainRangePop(domain()); }

}  // namespace detail
LANEWISE_END_NAMESPACE
