// Boost.Test's header-only runner. Where the back end cannot run, it reports a skip.
#define BOOST_TEST_MODULE lanewise
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>
#include <iostream>
#include <string>

#include "support/platform.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the runner catches.
  if (const std::string reason = support::why_unusable(); !reason.empty()) {
    std::cout << "skipped: " << reason << '\n';
    return support::skip_status;
  }
  return boost::unit_test::unit_test_main(init_unit_test, argc, argv);
}
