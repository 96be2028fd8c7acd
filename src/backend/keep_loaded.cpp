#include <dlfcn.h>

#include <lanewise/detail/backend/keep_loaded.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

bool keep_loaded(const void* address) noexcept {
  Dl_info library{};
  return dladdr(address, &library) != 0 &&
         dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
