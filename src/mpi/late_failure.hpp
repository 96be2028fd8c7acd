// A rank that fails must go on with its messages, or the others would wait for ever.
#pragma once

#include <exception>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class late_failure {
 public:
  /// Calls `step`, and keeps its exception if that is the first.
  template <class Step>
  void go_through(Step step) {
    try {
      step();
    } catch (...) {
      failure_ = failure_ ? failure_ : std::current_exception();
    }
  }

  /// The same, unless an earlier step has thrown.
  template <class Step>
  void attempt(Step step) {
    if (!failure_) {
      go_through(step);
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
