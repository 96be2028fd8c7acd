// Host memory through which device data reaches other processes.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>
#include <memory>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct keep_staging {
  void operator()(std::byte* memory) const noexcept;
};

using staging_lease = std::unique_ptr<std::byte, keep_staging>;

/// `tuning::staging_bytes` of pinned memory. One such block is kept, since pinning takes long.
staging_lease borrow_staging(const char* operation);

void trim_staging() noexcept;

}  // namespace detail
LANEWISE_END_NAMESPACE
