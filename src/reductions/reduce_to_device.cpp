// `reduce_into` and `transform_reduce_into`, whose results stay on the device.
#include <lanewise/detail/abi/reductions.hpp>

#include "core/call_frame.hpp"
#include "core/reduce_scratch.hpp"
#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void reduce_to_device(const char* operation, target result, const reduction& job) {
  result.owner = nullptr;  // A container of another size is a mistake, and must not lose its data.
  write_targets(operation, stream_into(operation, result, job.inputs[0]), {&result, 1}, 1,
                job.inputs, overlap::none, [&](const call_frame& frame, list<const range> written) {
                  if (job.inputs[0].size == 0) {
                    launch_fill(frame.caller(), written, {&job.value, 1});
                  } else {
                    reduce_scratch scratch(frame);
                    job.launch(frame.caller(), {job.inputs, result.data, &scratch});
                  }
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
