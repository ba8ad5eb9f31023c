// The look-back as a building block: a block draws a tile, hands in its aggregate, and gets everything before it.
//
//   using look_back = lookback::gpu::block_look_back<int, lookback::plus>;
//   __global__ void kernel(lookback::protocol::workspace memory) {
//     look_back tiles(memory);
//     int aggregate = ...;                     // of tile `tiles.id()`
//     int before = tiles.prefix(aggregate, 0);
//   }
//   lookback::gpu::queue{stream}.with_workspace(look_back::size_for(blocks), [&](auto memory) {
//     kernel<<<blocks, threads, 0, stream>>>(memory);
//   });
#pragma once

#include <cuda/std/type_traits>

#include <lookback/gpu/warp.cuh>
#include <lookback/protocol/look_back.hpp>

namespace lookback::gpu {

/// Tagged words save the release fence but double the size of a status, so they serve up to half a cache line.
template <class T>
using default_signals = cuda::std::conditional_t<sizeof(T) <= 32, protocol::tagged_words, protocol::release_acquire>;

/// A hop folds its statuses one after another, so wide values take a smaller radix. The widest cannot afford the
/// statuses of the smallest.
template <class T>
using default_tree = protocol::tree_walk<(sizeof(T) < 16 ? 32 : (sizeof(T) <= 32 ? 8 : 16))>;

/// One ticket for the whole block. Every thread calls it. A grid of one block does not touch the workspace.
template <class Signals>
__device__ protocol::ticket draw_block_ticket(protocol::workspace memory) {
  __shared__ protocol::ticket drawn;
  if (gridDim.x == 1) return {0, 0};
  if (threadIdx.x == 0) drawn = protocol::draw_ticket(Signals{}, memory.counter(), gridDim.x, blockIdx.x == 0);
  __syncthreads();
  return {gpu::shuffle(drawn.tile, 0), drawn.epoch};  // uniform, as in `warp_id`
}

/// The grid and the block are one-dimensional, and the block is whole warps. Every thread of every block constructs
/// one of these, once, and then calls `prefix`, `exchange` or `abstain`, once.
template <class T, class Op, class Signals = default_signals<T>, class Walk = default_tree<T>>
class block_look_back {
  using board = protocol::status_board<T, Signals, Walk::revisions>;

 public:
  using carries = protocol::carries<T, Walk::levels>;

  /// A grid of one block needs no workspace.
  static constexpr protocol::workspace_size size_for(unsigned blocks) {
    return blocks <= 1 ? protocol::workspace_size{} : board::size_for(Walk::slots(blocks));
  }

  /// Draws the block's ticket.
  __device__ explicit block_look_back(protocol::workspace memory, Op op = {})
      : memory_(memory), op_(op), ticket_(draw_block_ticket<Signals>(memory)) {
    if (gridDim.x > 1) return;
    if (threadIdx.x == 0) before() = {};
    __syncthreads();
  }

  /// The tile that this block must work on, in place of `blockIdx.x`.
  __device__ unsigned id() const { return ticket_.tile; }

  /// The fold of the earlier tiles' aggregates, or `if_first` for tile 0. Thread 0 supplies `aggregate`.
  __device__ T prefix(const T& aggregate, const T& if_first) {
    const partial<T> fold = exchange(partial<T>(gpu::shuffle(aggregate, 0), false)).around({}, op_);
    return fold.present ? fold.value() : if_first;
  }

  /// Publishes the aggregate, which the first warp supplies, and waits for the earlier tiles' carries. If all threads
  /// say that `segments_are_short`, it first tries the previous tile alone.
  __device__ const carries& exchange(const partial<T>& aggregate, bool segments_are_short = false) {
    if (gridDim.x == 1) return before();
    const Walk walk(ticket_.tile, gridDim.x, spare_warps());
    const board statuses(memory_, ticket_.epoch);

    if (warp_id() == 0) walk.announce(warp_team{}, statuses, aggregate, op_);
    if (!segments_are_short || !previous_tile_suffices(statuses)) find_carries(walk, statuses);
    if (threadIdx.x == 0) walk.conclude(statuses, before(), aggregate, op_);
    return before();
  }

  /// Waits until an earlier tile has published its aggregate. Every thread calls it. It may overlap the stream's
  /// previous scan, whose statuses have another epoch.
  __device__ void wait_for(unsigned tile) const {
    if (warp_id() == 0) warp_team::await(board(memory_, ticket_.epoch), tile, 1);
    __syncthreads();
  }

  /// For a tile that has no items. All later tiles must abstain too.
  __device__ void abstain() const {
    if (threadIdx.x == 0 && gridDim.x > 1) Walk(ticket_.tile, gridDim.x).abstain(board(memory_, ticket_.epoch));
  }

 private:
  static constexpr int most_shortcuts = sizeof(T) <= 8 && Walk::levels > 1 ? 4 : 0;

  __device__ static int warps() { return static_cast<int>(blockDim.x) / warp_size; }

  /// Shortcuts trade polls for latency, which matters most where there are few tiles.
  __device__ static int spare_warps() {
    const int worthwhile = gridDim.x <= 2048 ? 4 : (sizeof(T) <= 4 ? 3 : 2);
    return detail::clamp(warps() - 1 - Walk::levels, 0, detail::least(most_shortcuts, worthwhile));
  }

  /// Nothing before a closed tile matters, and one tile is sooner done than the slowest of hundreds.
  __device__ bool previous_tile_suffices(const board& statuses) const {
    if (ticket_.tile == 0) return false;
    partial<T> previous;
    if (warp_id() == warps() - 1) {
      previous = warp_team::await(statuses, ticket_.tile - 1, 1);
      if (lane_id() == 0) before() = {{previous}};
    }
    return __syncthreads_or(previous.closed) != 0;
  }

  /// A warp for each step, and the one that announces last, so that no poll queues behind a release fence.
  __device__ void find_carries(const Walk& walk, const board& statuses) {
    __shared__ detail::uninitialized<partial<T>[detail::greatest(most_shortcuts, 1)]> nodes;
    const int warp = warp_id();
#pragma unroll 1
    for (int step = (warp == 0 ? warps() : warp) - 1; step < Walk::levels + walk.shortcuts; step += warps()) {
      const partial<T> carry = walk.carry(warp_team{}, statuses, step, op_);
      const bool is_shortcut = most_shortcuts > 0 && step >= Walk::levels;
      if (lane_id() == 0) (is_shortcut ? (*nodes)[step - Walk::levels] : before().level[step]) = carry;
    }
    __syncthreads();
    if constexpr (most_shortcuts > 0) {
      if (walk.shortcuts == 0) return;
#pragma unroll 1
      for (int i = 0; i < walk.shortcuts && threadIdx.x == 0; ++i) Walk::add_shortcut(before(), (*nodes)[i], op_);
      __syncthreads();
    }
  }

  __device__ static carries& before() {
    __shared__ detail::uninitialized<carries> shared;
    return *shared;
  }

  protocol::workspace memory_;
  Op op_;
  protocol::ticket ticket_;
};

}  // namespace lookback::gpu
