// A CPU shares out its work by the number of threads, which no result may show.
#pragma once

#include <initializer_list>

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace support {

/// Calls `run` with several numbers of threads, where the back end has any.
template <class Run>
void with_each_thread_count(Run run) {
#if defined(_OPENMP)
  const int usual = omp_get_max_threads();
  for (const int count : {1, 5}) {
    omp_set_num_threads(count);
    run();
  }
  omp_set_num_threads(usual);
#endif
  run();
}

}  // namespace support
