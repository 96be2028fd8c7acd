// A rank whose device fails must go on with its messages, or the others would wait for ever.
#pragma once

#include <exception>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class late_failure {
 public:
  /// Calls `step`, unless an earlier one has thrown.
  template <class Step>
  void attempt(Step step) {
    try {
      if (!failure_) {
        step();
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  void throw_if_any() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
