// Operations over several processes' ranges laid end to end. They reach the others through a
// `communicator`, so the compiled library needs no MPI, and a program may bring any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <vector>

LANEWISE_BEGIN_NAMESPACE

class exact_accumulator;

namespace detail {

/// Every member but the first two is collective.
class communicator {
 public:
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Collects `bytes` from each rank, in the order of the ranks.
  virtual void all_gather(const void* own, void* all, int bytes) const = 0;
  virtual void all_add(std::int64_t* numbers, int count) const = 0;
  virtual void broadcast(void* data, int bytes, int root) const = 0;

  /// Sends each rank `bytes[rank]` from `offsets[rank]`, and receives as many at the same offset.
  virtual void exchange(const void* sent, void* received, const int* bytes,
                        const int* offsets) const = 0;

 protected:
  ~communicator() = default;
};

/// What the ranks of one call must agree on.
struct collective_call {
  const char* operation;
  std::uint64_t signature;  ///< Tells the operation's types apart.
  const communicator& ranks;
};

/// Runs each rank's own `work`. If it throws on any, or the ranks are not making the same call,
/// this throws on all. Returns every rank's `size`.
std::vector<std::size_t> work_together(const collective_call& together, std::size_t size,
                                       callback<> work);

/// Calls `add_own`, and then replaces each of `totals` by its sum over all ranks.
void add_across(const collective_call& together, list<exact_accumulator> totals,
                callback<> add_own);

void reverse_across(const collective_call& together, list<target> columns);

}  // namespace detail
LANEWISE_END_NAMESPACE
