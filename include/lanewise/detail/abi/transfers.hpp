// The compiled transfers to and from the host. All wait.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void synchronize(list<const range> columns);
void copy_to_host(const char* operation, void* host, const range& source);
void copy_from_host(const char* operation, target destination, const void* host, std::size_t size);
void get_element(void* host, const range& source, std::size_t index);
void set_element(const range& destination, std::size_t index, const void* host);

}  // namespace detail
LANEWISE_END_NAMESPACE
