// How the ranks of a collective call agree that it has worked, or that it has not.
#include <algorithm>
#include <exception>
#include <iterator>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/errors.hpp>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

#include "backend/fail.hpp"
#include "backend/runtime.hpp"
#include "reductions/exact_access.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

enum class fault : unsigned char { none, argument, range, length, memory, cuda, other };

/// What each rank tells all the others. It has one size, whatever call the rank is making.
struct report {
  std::uint64_t signature;
  std::uint64_t size;
  std::int64_t text_bytes = 0;
  std::int32_t cuda_code = 0;
  fault kind = fault::none;
};

/// Notes the kind of the exception that is being handled, and returns its text.
std::string describe_exception(report& own) {
  const auto note = [&](fault kind, const char* text) {
    own.kind = kind;
    return text;
  };
  try {
    throw;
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

std::uint64_t signature_of(const collective_call& together) {
  std::uint64_t signature = together.signature;
  for (const char letter : std::string_view(together.operation)) {
    signature = signature * 31 + static_cast<unsigned char>(letter);
  }
  return signature;
}

}  // namespace

std::vector<std::size_t> work_together(const collective_call& together, std::size_t size,
                                       callback<> work) {
  const profiler_range named(together.operation);
  report own{signature_of(together), size};
  std::exception_ptr own_exception;
  std::string text;
  try {
    work();
  } catch (...) {
    own_exception = std::current_exception();
    text = describe_exception(own);
    own.text_bytes = static_cast<std::int64_t>(text.size());
  }
  std::vector<report> reports(together.ranks.size());
  together.ranks.all_gather(&own, reports.data(), sizeof own);

  const auto failed = std::find_if(reports.begin(), reports.end(),
                                   [](const report& each) { return each.kind != fault::none; });
  if (failed != reports.end()) {
    const auto rank = static_cast<int>(failed - reports.begin());
    text.resize(failed->text_bytes);
    together.ranks.broadcast(text.data(), static_cast<int>(text.size()), rank);
    if (rank == together.ranks.rank()) {
      std::rethrow_exception(own_exception);
    }
    throw_as(*failed, message(together.operation, "rank ", rank, " failed: ", text));
  }

  std::vector<std::size_t> sizes;
  for (const report& each : reports) {
    if (each.signature != reports[0].signature) {
      fail<std::invalid_argument>(together.operation, "rank ", sizes.size(),
                                  " is not making rank 0's call, with the same types and operator");
    }
    sizes.push_back(each.size);
  }
  return sizes;
}

void add_across(const collective_call& together, list<exact_accumulator> totals,
                callback<> add_own) {
  std::vector<exact_access::spread_form> sums;
  work_together(together, 0, [&] {
    add_own();
    std::transform(totals.begin(), totals.end(), std::back_inserter(sums), exact_access::spread);
  });
  together.ranks.all_add(sums[0].data(), static_cast<int>(sums.size() * sums[0].size()));
  std::transform(sums.begin(), sums.end(), totals.begin(), exact_access::collect);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
