// Lets the library write `thrust::`, also where a program has wrapped Thrust in a namespace.
#pragma once

#include <thrust/detail/config.h>

#include <lanewise/detail/backend/config.hpp>

#if defined(THRUST_WRAPPED_NAMESPACE)
LANEWISE_BEGIN_NAMESPACE
namespace thrust = THRUST_NS_QUALIFIER;
LANEWISE_END_NAMESPACE
#endif
