// A function that takes nearly all of a thread's registers, in a file of its own.
#include "packaging/flags/hungry_function.hpp"

__device__ float hungry(float number) {
  constexpr int count = 220;
  float state[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    state[i] = number + static_cast<float>(i);
  }
#pragma unroll 1
  for (int turn = 0; turn < static_cast<int>(number) % 3 + 1; ++turn) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      state[i] = 0.25F * state[i] + 0.5F * state[(i + 1) % count];
    }
  }
  float sum = 0;
#pragma unroll
  for (const float each : state) {
    sum += each;
  }
  return sum;
}
