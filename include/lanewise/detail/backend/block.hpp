// The primitives that kernels are written in, so that one source serves both back ends.
//
// A kernel is a struct that holds its arguments, whose bytes are copied to the GPU. It has:
//
//   static constexpr int lanes;     the threads of a block, a multiple of 32
//   static constexpr bool is_light; it fits in 32 registers, and should be held to that
//   static constexpr int registers; optional: another number in place of 32
//   struct shared_storage;          the block's shared memory, uninitialised
//   void operator()(block<lanes>, shared_storage&) const;
//
// `launch(call, kernel, block_count)` runs it. The body is a series of phases, each a call of
// `for_each`, `each_lane` or `once`. On the GPU a phase is the block's threads; on the host it is a
// loop. Code outside a phase runs once for each thread on the GPU, so it only computes values that
// are the same in all of them. A phase sees what other lanes wrote only after a `barrier`.
// `for_each_warp` deals out jobs to the warps, whose phases follow the same rules.
//
// A CPU is slow at a GPU's pattern of access, so a plain loop may stand beside a kernel:
//
//   template <class Block> void cpu_loop(const Kernel&, const Block&);
//
// The host's launcher then runs that for each block instead, unless it is imitating a GPU. A loop
// whose blocks take any `share_of` the work may ask for fewer, by one of these:
//
//   using has_block_per_run = std::true_type;      a few for each thread, to even out their loads
//   using has_block_per_thread = std::true_type;   where a block costs much to start or to end
//
// cuda_block.hpp documents each primitive.
#pragma once

#include <lanewise/detail/backend/config.hpp>

#if defined(LANEWISE_BACKEND_HOST)
#include <lanewise/detail/backend/host_block.hpp>
#include <lanewise/detail/backend/host_launch.hpp>
#else
#include <lanewise/detail/backend/cuda_block.hpp>
#include <lanewise/detail/backend/cuda_launch.hpp>
#endif
