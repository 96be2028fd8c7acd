#pragma once

#include <lanewise/thrust.hpp>

namespace bench {

/// Thrust at its best: its temporaries come from a pool, and it waits only for a result.
inline lanewise::exec_policy pooled() { return lanewise::exec_policy(lanewise::stream_ref()); }

}  // namespace bench
