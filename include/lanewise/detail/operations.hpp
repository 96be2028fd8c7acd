// The compiled operations on untyped columns. Each checks its arguments, sizes the targets that
// have an owner, orders the streams and launches. `operation` names the caller in exceptions.
#pragma once

#include <cstddef>
#include <lanewise/detail/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The most columns that one call interleaves or deinterleaves.
inline constexpr int max_interleaved_columns = 32;

/// `values[i]` points to one element for `targets[i]`, in host memory.
void fill(const char* operation, list<target> targets, list<const void* const> values);

// A source may be the very same range as its target.
void copy(const char* operation, list<target> targets, list<const range> sources);
void reverse(const char* operation, list<target> targets, list<const range> sources);

/// `sources` holds the inputs one after another, each with a column for every target.
void interleave(list<target> targets, list<const range> sources);
void deinterleave(const char* operation, list<target> targets, const range& source);

// These wait.
void synchronize(list<const range> columns);
void copy_to_host(const char* operation, void* host, const range& source);
void copy_from_host(const char* operation, target destination, const void* host, std::size_t size);
void get_element(void* host, const range& source, std::size_t index);
void set_element(const range& destination, std::size_t index, const void* host);

}  // namespace detail
LANEWISE_END_NAMESPACE
