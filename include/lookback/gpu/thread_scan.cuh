// One thread and its run of items: it reduces them, and later turns them into outputs, given everything before them.
#pragma once

#include <lookback/gpu/byte_sums.cuh>
#include <lookback/gpu/warp.cuh>
#include <lookback/protocol/carries.hpp>

namespace lookback::gpu {

/// What a thread knows of its tile once the block has reduced it. Threads form groups, such as warps.
template <class T>
struct place_in_tile {
  partial<T> before_thread;   // within its group
  partial<T> through_thread;  // likewise
  partial<T> before_group;
};

/// For a sum of numbers, turns an empty run into a zero that changes no bit. The loop that extends the run then has
/// no test for its first item.
template <class Op, class T>
__device__ partial<T> primed(const partial<T>& run) {
  if constexpr (cuda::std::is_same_v<Op, plus> && cuda::std::is_arithmetic_v<T>) {
    return {run.present ? run.value() : static_cast<T>(-0.0F), run.closed};
  } else {
    return run;
  }
}

/// Extends a run by a pack, whose items lie last first if `turn`. A set bit of `heads` marks an item that starts again
/// from `seed`.
template <class Job, class Item, int Items, class Op, class Acc>
__device__ void reduce_pack(partial<Acc>& run, const pack<Item, Items>& staged, bool turn, unsigned heads,
                            const partial<Acc>& seed, Op& op) {
  if constexpr (sums_bytes<Job, Items>) {
    run.held = reduce_bytes(run.value(), staged);
  } else {
    const pack<Item, Items> items = gpu::turned(staged, turn);
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if ((heads >> i & 1U) != 0) run = primed<Op>(seed);
      run.append(detail::convert<Acc>(items.item[i].value), op);
    }
  }
}

template <class Job, int Levels>
class thread_scan {
  using Acc = typename Job::accumulator;
  using Op = typename Job::operation;
  using carries = protocol::carries<Acc, Levels>;

  static constexpr bool nested = detail::is_float_sum<Op, Acc>;
  struct no_nesting {};
  using nesting = cuda::std::conditional_t<nested, protocol::nested_sum<Acc, Levels + 2>, no_nesting>;

 public:
  /// Rounding may make the running value differ from what the next thread starts with. If so, the caller replaces
  /// the run's last inclusive output with `last()`.
  static constexpr bool must_replace_last = !nested && !detail::is_exact<Op, Acc>;

  __device__ thread_scan(const place_in_tile<Acc>& place, const carries& before_tile, bool exclusive, Op& op)
      : place_(place), before_tile_(before_tile), exclusive_(exclusive), op_(op), nesting_(nest()) {
    running_ = primed<Op>(nested ? partial<Acc>{} : with_carries(place.before_thread));
  }

  /// The next item starts a segment.
  __device__ void restart(const partial<Acc>& seed) { running_ = primed<Op>(seed); }

  /// The outputs for the next pack, in the order of its items. The arguments are as in `reduce_pack`.
  template <class Item, int Items>
  __device__ auto operator()(const pack<Item, Items>& staged, bool turn, unsigned heads, const partial<Acc>& seed) {
    if constexpr (sums_bytes<Job, Items>) {
      return scan_bytes(running_.held.value, staged, turn, exclusive_);
    } else {
      const pack<Item, Items> items = gpu::turned(staged, turn);
      pack<typename Job::result, Items> results;
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if ((heads >> i & 1U) != 0) restart(seed);
        results.item[i] = Job::result_of(next_output(detail::convert<Acc>(items.item[i].value)));
      }
      return gpu::turned(results, turn);
    }
  }

  /// The inclusive output of the run's last item.
  __device__ partial<Acc> last() const { return with_carries(place_.through_thread); }

 private:
  __device__ Acc next_output(const Acc& item) {
    const Acc before = running_.value();
    running_.append(item, op_);
    const Acc output = exclusive_ ? before : running_.value();
    if constexpr (nested) {
      // Unsegmented, only the scan's first thread is closed, and all its carries are neutral.
      return Job::segmented && running_.closed ? output : nesting_.around(output);
    } else {
      return output;
    }
  }

  __device__ partial<Acc> with_carries(const partial<Acc>& in_group) const {
    return before_tile_.around(join(place_.before_group, in_group, op_), op_);
  }

  __device__ nesting nest() const {
    if constexpr (nested) {
      protocol::carries<Acc, Levels + 2> all{{place_.before_thread, place_.before_group}};
#pragma unroll
      for (int i = 0; i < Levels; ++i) all.level[i + 2] = before_tile_.level[i];
      return nesting(all);
    } else {
      return {};
    }
  }

  const place_in_tile<Acc>& place_;
  const carries& before_tile_;
  bool exclusive_;
  Op& op_;
  nesting nesting_;
  partial<Acc> running_;
};

}  // namespace lookback::gpu
