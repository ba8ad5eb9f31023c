// The instructions that differ between architectures. Hopper and later move memory with the bulk copy engine; the
// portable path, for sm_75 and up, moves it through registers. Nothing outside this file knows which.
#pragma once

#include <cstdint>

#include <lookback/detail/footprint.hpp>
#include <lookback/gpu/ptx.cuh>
#include <lookback/gpu/warp.cuh>
#include <lookback/protocol/workspace.hpp>

namespace lookback::gpu {

/// Transfers move whole vectors between aligned addresses.
inline constexpr int vector_bytes = 16;

__device__ inline std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Once every block has called this, the stream's next kernel may start, if it was launched to overlap.
__device__ inline void let_next_kernel_start() {
#if LOOKBACK_HOPPER_PATH
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Returns once the stream's previous kernel has finished and its writes are visible. Cheap to repeat.
__device__ inline void wait_for_previous_kernel() {
#if LOOKBACK_HOPPER_PATH
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void overlap_with_neighbouring_kernels() {
  let_next_kernel_start();
  wait_for_previous_kernel();
}

__device__ inline void prefetch_line(std::uintptr_t address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// The calling warp asks for a range of global memory to be brought into L2.
__device__ inline void prefetch(detail::byte_range range) {
#if LOOKBACK_HOPPER_PATH
  const std::uintptr_t first = detail::round_up<std::uintptr_t>(range.begin, vector_bytes);
  const std::uintptr_t end = range.end / vector_bytes * vector_bytes;
  if (lane_id() == 0 && first < end) ptx::bulk_prefetch(first, static_cast<unsigned>(end - first));
#else
  constexpr std::uintptr_t step = 64;
#pragma unroll 1
  for (std::uintptr_t at = range.begin + lane_id() * step; at < range.end; at += warp_size * step) prefetch_line(at);
#endif
}

/// Likewise for `count` items from `first` on, in each of the arrays.
__device__ inline void prefetch(const detail::footprint& reads, index_t first, index_t count) {
#pragma unroll 1
  for (int i = 0; i < reads.count; ++i) prefetch(reads.arrays[i].bytes(first, count));
}

/// The vector that starts `skew` bytes into the aligned one at `at`.
__device__ inline uint4 vector_after(const uint4* at, int skew) {
  const uint4 low = at[0];
  const uint4 high = at[1];
  unsigned words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int step = 2; step > 0; --step) {
#pragma unroll
    for (int i = 0; i < 4 + step; ++i) words[i] = (skew & 4 * step) != 0 ? words[i + step] : words[i];
  }
  const auto word = [&](int i) { return __funnelshift_r(words[i], words[i + 1], 8 * skew); };
  return {word(0), word(1), word(2), word(3)};
}

/// A copy through the calling warp's registers: `load` is given each aligned vector's address.
template <int Batch, class Load>
__device__ void copy_vectors(void* to, const void* from, int bytes, Load load) {
  const uint4* source = static_cast<const uint4*>(from) + lane_id();
  uint4* target = static_cast<uint4*>(to) + lane_id();
  copy_in_batches<Batch>(
      lane_share(bytes / vector_bytes), [=](int i) { return load(source + index_t{i} * warp_size); },
      [=](int i, uint4 vector) { target[index_t{i} * warp_size] = vector; });
}

/// The loads of one warp from global into shared memory: `start` each of them, then `wait` for all.
class warp_loads {
 public:
  __device__ warp_loads(std::uint64_t& barrier, [[maybe_unused]] unsigned loads) : barrier_(&barrier) {
#if LOOKBACK_HOPPER_PATH
    if (lane_id() == 0 && loads > 0) {
      ptx::init_barrier(barrier_, loads);
      ptx::fence_for_copy_engine();
    }
#endif
  }

  __device__ void start(void* to, const void* from, int bytes) const {
    wait_for_previous_kernel();
#if LOOKBACK_HOPPER_PATH
    if (lane_id() != 0) return;
    ptx::arrive_expecting(barrier_, bytes);
    if (bytes > 0) ptx::bulk_load(to, from, bytes, barrier_);
#else
    copy_vectors<7>(to, from, bytes, [](const uint4* vector) { return __ldcg(vector); });
#endif
  }

  /// Afterwards every lane sees what the loads, and the other lanes, wrote to shared memory.
  __device__ void wait([[maybe_unused]] unsigned loads) const {
    __syncwarp();
#if LOOKBACK_HOPPER_PATH
    while (loads > 0 && !ptx::has_completed(barrier_)) {
    }
#endif
  }

 private:
  [[maybe_unused]] std::uint64_t* barrier_;
};

/// The calling warp copies what its lanes wrote to shared memory, at any alignment, out to whole vectors of global
/// memory. A request that fills only part of a 32-byte sector is slow, so requests must start on cache lines.
__device__ inline void warp_store(unsigned char* to, const unsigned char* from, int bytes,
                                  [[maybe_unused]] bool evict_first) {
  const std::uintptr_t target = address_of(to);
  const std::uintptr_t source = address_of(from);
#if LOOKBACK_HOPPER_PATH
  if ((target | source) % protocol::line_bytes == 0) {
    ptx::fence_for_copy_engine();
    __syncwarp();
    if (lane_id() == 0 && bytes > 0) ptx::bulk_store(to, from, bytes, evict_first);
    return;
  }
#endif
  __syncwarp();
  const auto skew = static_cast<int>(source % vector_bytes);
  const auto load = [=](const uint4* vector) { return vector_after(vector, skew); };
  const int lead = detail::least(bytes, static_cast<int>(-target % protocol::line_bytes));
  copy_vectors<1>(to, from - skew, lead, load);
  copy_vectors<3>(to + lead, from - skew + lead, bytes - lead, load);
}

}  // namespace lookback::gpu
