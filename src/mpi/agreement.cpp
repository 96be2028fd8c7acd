// How the ranks of a collective call agree that it has worked, or that it has not.
#include <algorithm>
#include <array>
#include <exception>
#include <iterator>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/errors.hpp>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "backend/fail.hpp"
#include "backend/runtime.hpp"
#include "reductions/exact_access.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

enum class fault : unsigned char { argument, range, length, memory, cuda, other };

/// What the first rank that has failed tells the others.
struct report {
  std::int64_t text_bytes = 0;
  std::int32_t cuda_code = 0;
  fault kind = fault::other;
};

constexpr std::int64_t no_rank = INT64_MAX;

/// Notes the kind of an exception, and returns its text.
std::string describe(const std::exception_ptr& failure, report& own) {
  const auto note = [&](fault kind, const char* text) {
    own.kind = kind;
    return text;
  };
  try {
    std::rethrow_exception(failure);
  } catch (const std::invalid_argument& error) {
    return note(fault::argument, error.what());
  } catch (const std::out_of_range& error) {
    return note(fault::range, error.what());
  } catch (const std::length_error& error) {
    return note(fault::length, error.what());
  } catch (const std::bad_alloc& error) {
    return note(fault::memory, error.what());
  } catch (const cuda_error& error) {
    own.cuda_code = error.code();
    return note(fault::cuda, error.what());
  } catch (const std::exception& error) {
    return note(fault::other, error.what());
  } catch (...) {
    return note(fault::other, "an unknown exception");
  }
}

[[noreturn]] void throw_as(const report& theirs, const std::string& text) {
  switch (theirs.kind) {
    case fault::argument:
      throw std::invalid_argument(text);
    case fault::range:
      throw std::out_of_range(text);
    case fault::length:
      throw std::length_error(text);
    case fault::memory:
      throw out_of_memory(text);
    case fault::cuda:
      throw cuda_error(static_cast<native_error>(theirs.cuda_code), text);
    default:
      throw std::runtime_error(text);
  }
}

/// `failure` is null on a rank that has none.
[[noreturn]] void share_failure(const collective_call& together, int rank,
                                const std::exception_ptr& failure) {
  const bool is_own = rank == together.ranks.rank();
  report theirs;
  std::string text = is_own ? describe(failure, theirs) : "";
  theirs.text_bytes = static_cast<std::int64_t>(text.size());
  together.ranks.broadcast(&theirs, sizeof theirs, rank);
  text.resize(theirs.text_bytes);
  together.ranks.broadcast(text.data(), static_cast<int>(text.size()), rank);
  if (is_own) {
    std::rethrow_exception(failure);
  }
  throw_as(theirs, message(together.operation, "rank ", rank, " failed: ", text));
}

[[noreturn]] void fail_on_unlike_calls(const collective_call& together, std::int64_t signature) {
  std::int64_t of_first = signature;
  together.ranks.broadcast(&of_first, sizeof of_first, 0);
  std::int64_t rank = signature != of_first ? together.ranks.rank() : no_rank;
  together.ranks.all_least(&rank, 1);
  fail<std::invalid_argument>(together.operation, "rank ", rank,
                              " is not making rank 0's call, with the same ", together.signed_for);
}

std::int64_t signature_of(const collective_call& together) {
  std::uint64_t signature = together.signature;
  for (const char letter : std::string_view(together.operation)) {
    signature = signature * 31 + static_cast<unsigned char>(letter);
  }
  return static_cast<std::int64_t>(signature);
}

}  // namespace

void work_together(const collective_call& together, callback<> work) {
  const profiler_range named(together.operation);
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }

  // The least of the complements gives the greatest signature.
  const std::int64_t signature = signature_of(together);
  std::array<std::int64_t, 3> least{failure ? together.ranks.rank() : no_rank, signature,
                                    ~signature};
  together.ranks.all_least(least.data(), least.size());
  if (least[0] != no_rank) {
    share_failure(together, static_cast<int>(least[0]), failure);
  }
  if (least[1] != ~least[2]) {
    fail_on_unlike_calls(together, signature);
  }
}

void add_across(const collective_call& together, list<exact_accumulator> totals,
                callback<> add_own) {
  std::vector<exact_access::spread_form> sums;
  work_together(together, [&] {
    add_own();
    std::transform(totals.begin(), totals.end(), std::back_inserter(sums), exact_access::spread);
  });
  together.ranks.all_add(sums[0].data(), static_cast<int>(sums.size() * sums[0].size()));
  std::transform(sums.begin(), sums.end(), totals.begin(), exact_access::collect);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
