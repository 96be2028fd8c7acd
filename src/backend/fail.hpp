// The one form of every exception's text: "lanewise::<operation>: <what is wrong>".
#pragma once

#include <lanewise/detail/backend/config.hpp>
#include <locale>
#include <sstream>
#include <string>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class... Parts>
std::string message(const char* operation, const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  ((text << "lanewise::" << operation << ": ") << ... << parts);
  return text.str();
}

template <class Exception, class... Parts>
[[noreturn]] void fail(const char* operation, const Parts&... parts) {
  throw Exception(message(operation, parts...));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
