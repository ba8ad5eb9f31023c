// A block's tile: load it, reduce it, scan it with the carries from other tiles, store it.
//
// Each warp owns a slice of the tile, and each thread a run of adjacent items in that slice. Only the last tile has
// threads with short or empty runs, and the operator never sees what lies past them.
#pragma once

#include <lookback/gpu/callable.cuh>
#include <lookback/gpu/heads.cuh>
#include <lookback/gpu/staging.cuh>
#include <lookback/gpu/thread_scan.cuh>
#include <lookback/gpu/tuning.cuh>

namespace lookback::gpu {

/// Every thread of the block calls each member. Launch with `tile_shape<Job>::threads` and `tiling::shared_bytes`.
/// A tile waits for the stream's previous kernel itself, just before it first touches global memory.
template <class Job>
class tile {
  using Acc = typename Job::accumulator;
  using Op = typename Job::operation;
  using layout = staging<Job>;
  static constexpr int pack_items = layout::pack_items;
  static constexpr int warps = tile_shape<Job>::warps;

 public:
  __device__ tile(const Job& job, const tiling& cut, unsigned id)
      : job_(job),
        op_(job.op),
        cut_(cut),
        warp_(warp_id()),
        all_(items_of(job)),
        layout_{warp_size * cut.packs_per_thread * pack_items},
        tile_start_(index_t{id} * warps * layout_.capacity),
        slice_start_(tile_start_ + warp_ * layout_.capacity),
        items_(all_.part(slice_start_, layout_.capacity)),
        run_start_(lane_id() * cut.packs_per_thread * pack_items),
        run_length_(detail::clamp(static_cast<int>(items_.count) - run_start_, 0, cut.packs_per_thread * pack_items)),
        memory_(dynamic_shared_memory() + warp_ * layout_.warp_bytes()),
        input_(memory_, layout_.capacity, job.reversed) {
    require_device_callable(job);
    if (Job::segmented || starts_scan()) seed_ = job.seed();
  }

  /// The grid is cut for the call's length, and a length read from memory may be shorter.
  __device__ bool is_past_end() const { return tile_start_ >= all_.count; }

  /// In place of the other steps, for a tile past the end: a scan of no items still has a total.
  __device__ void skip() const {
    if (starts_scan()) job_.finish(seed_, 0);
  }

  __device__ void load() {
    __shared__ std::uint64_t barriers[warps];
    if (items_.count == 0) return;
    const warp_loads loads(barriers[warp_], layout::input::bulk_loads);
    input_.start_load(job_.in, items_, loads);
    if constexpr (Job::segmented) {
      gpu::mark_heads(job_.cuts, slice_context{items_, slice_start_ == 0, all_.count}, heads());
    }
    prefetch_later_slice();  // last, so that no load of this tile queues behind it
    loads.wait(layout::input::bulk_loads);
    input_.finish_load(job_.in, items_);
  }

  /// Returns the tile's aggregate.
  __device__ partial<Acc> reduce() {
    partial<Acc> run = primed<Op>(starts_scan() ? seed_ : partial<Acc>{});
    for_each_pack([&](int /*k*/, const auto& items, unsigned heads) {
      reduce_pack<Job>(run, items, job_.reversed, heads, seed_, op_);
    });
    run.present = run_length_ > 0;

    constexpr grouping lane_grouping = detail::is_float_sum<Op, Acc> ? grouping::left_fold : grouping::doubling;
    const auto lanes = warp_scan<Acc>::template of<lane_grouping>(run, op_);
    place_.through_thread = lanes.own();
    place_.before_thread = lanes.through(lane_id() - 1);
    if constexpr (warps == 1) {
      return lanes.total();
    } else {
      __shared__ detail::uninitialized<partial<Acc>[warps]> warp_totals;
      if (lane_id() == detail::greatest(lanes.count() - 1, 0)) (*warp_totals)[warp_] = place_.through_thread;
      __syncthreads();

      const partial<Acc> warp_total = lane_id() < warps ? (*warp_totals)[lane_id()] : partial<Acc>{};
      const auto totals = warp_scan<Acc>::template of<carry_grouping<Op, Acc>, warps>(warp_total, op_);
      place_.before_group = totals.through(warp_ - 1);
      return totals.total();
    }
  }

  /// Scans the tile with everything before it, and writes it out.
  template <int Levels>
  __device__ void scan_and_store(const protocol::carries<Acc, Levels>& before_tile) {
    if constexpr (layout::in_place) {
      scan_and_store_slice(before_tile, memory_);
    } else {
      if constexpr (widens_integer_sum) {
        if (can_take_steps()) return scan_and_store_in_steps(before_tile.around(place_.before_group, op_).value());
      }
      const int index = warp_ & (cut_.output_slices - 1);
#pragma unroll 1
      for (int first = 0; first < warps; first += cut_.output_slices) {
        if (first > 0) __syncthreads();
        if (warp_ == first + index) {
          scan_and_store_slice(before_tile, dynamic_shared_memory() + layout_.output_offset(warps, index));
        }
      }
    }
  }

 private:
  static constexpr bool widens_integer_sum = detail::is_integer<Acc> && cuda::std::is_same_v<Op, plus> &&
                                             !Job::segmented && layout::input::slices == 1 &&
                                             layout::result_bytes > layout::input::item_bytes;
  static constexpr int step_packs = tile_shape<Job>::step_packs;

  /// Steps pay only with few instructions, so they know of no seed, total, short slice or reversal.
  __device__ bool can_take_steps() const {
    return tile_shape<Job>::has_room_for_steps(cut_.packs_per_thread, cut_.output_slices) && !job_.reversed &&
           tile_start_ > 0 && tile_start_ + warps * layout_.capacity < all_.count;
  }

  /// Integers may be regrouped, so no warp need wait for its turn: each scans its slice in steps, through its own
  /// share of the output slices.
  __device__ void scan_and_store_in_steps(Acc before) {
    constexpr int step_items = warp_size * step_packs * pack_items;
    constexpr int share_bytes = layout{step_items}.output_offset(0, 1);
    const slice<typename Job::result, pack_items> output(
        dynamic_shared_memory() + layout_.output_offset(warps, 0) + warp_ * share_bytes, step_items,
        /*reversed=*/false);
    const slice<typename layout::input::item, pack_items> input(memory_, layout_.capacity, /*reversed=*/false);
    const auto start = [](int i) { return (lane_id() * step_packs + i) * pack_items; };
#pragma unroll 1
    for (int first = 0; first < layout_.capacity; first += step_items) {
      pack<typename layout::input::item, pack_items> items[step_packs];
      partial<Acc> run = primed<Op>(partial<Acc>{});
#pragma unroll
      for (int i = 0; i < step_packs; ++i) {
        // Past the slice's end any items will do: their sums are not stored.
        items[i] = input.template read<pack_items>(detail::least(first + start(i), layout_.capacity - pack_items));
        reduce_pack<Job>(run, items[i], /*turn=*/false, 0, seed_, op_);
      }
      const auto lanes = warp_scan<Acc>::template of<grouping::doubling>(run, op_);
      const place_in_tile<Acc> place{lanes.through(lane_id() - 1), {}, {}};
      const protocol::carries<Acc, 1> before_step{{{before, false}}};
      thread_scan<Job, 1> scan(place, before_step, job_.exclusive, op_);
#pragma unroll
      for (int i = 0; i < step_packs; ++i) output.put(start(i), scan(items[i], /*turn=*/false, 0, seed_));
      before = op_(before, lanes.through(warp_size - 1).value());
      output.store(job_.out, {items_.first + first, detail::least(step_items, layout_.capacity - first), false},
                   cut_.streams);
      __syncwarp();  // the store has read the share before any lane overwrites it
    }
  }

  template <int Levels>
  __device__ void scan_and_store_slice(const protocol::carries<Acc, Levels>& before_tile, unsigned char* memory) {
    if (items_.count == 0) return;
    const slice<typename Job::result, pack_items> output(memory, layout_.capacity, job_.reversed);

    if (run_length_ > 0) {
      thread_scan<Job, Levels> scan(place_, before_tile, job_.exclusive, op_);
      if (starts_scan()) scan.restart(seed_);
      for_each_pack(
          [&](int k, const auto& items, unsigned heads) { output.put(k, scan(items, job_.reversed, heads, seed_)); });

      const bool replaces_last = scan.must_replace_last && !job_.exclusive;
      const bool ends_scan = ends_slice() && slice_start_ + items_.count == all_.count;
      if (replaces_last || (ends_scan && job_.wants_total())) {
        const partial<Acc> last = scan.last();
        if (replaces_last) output.put(run_start_ + run_length_ - 1, Job::result_of(last.value()));
        if (ends_scan) job_.finish(last, all_.count);
      }
    }
    output.store(job_.out, items_, cut_.streams);
  }

  __device__ static detail::stretch items_of(const Job& job) {
    if (job.n == 0 || job.has_deferred_arguments()) wait_for_previous_kernel();
    return job.items();
  }

  __device__ bool starts_scan() const { return tile_start_ == 0 && threadIdx.x == 0; }
  __device__ bool ends_slice() const { return run_length_ > 0 && run_start_ + run_length_ == items_.count; }
  __device__ unsigned* heads() const { return reinterpret_cast<unsigned*>(memory_ + layout_.heads_offset()); }

  __device__ void prefetch_later_slice() const {
    if (cut_.prefetch_distance == 0) return;
    const detail::stretch later = all_.part(slice_start_ + cut_.prefetch_distance, layout_.capacity);
    prefetch(job_.reads, later.first, later.count);
  }

  /// Calls `visit(k, items, head_bits)` along this thread's run: whole packs, then single items.
  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
    const auto head_bits = [&](unsigned k) { return Job::segmented ? heads()[k / warp_size] >> k % warp_size : 0U; };
    const int end = run_start_ + run_length_;
    int k = run_start_;
    constexpr bool is_light = is_narrow<Acc> && pack_items <= 4;
    if constexpr (is_light && !layout::in_place) {
      // Few warps have their turn at the output at once, so each must hide the latency of its own reads.
      const auto start = [&](int i) { return run_start_ + i * pack_items; };
      copy_in_batches<4>(
          run_length_ / pack_items, [&](int i) { return input_.template read<pack_items>(start(i)); },
          [&](int i, const auto& items) { visit(start(i), items, head_bits(start(i))); });
      k = start(run_length_ / pack_items);
    } else {
#pragma unroll(is_light ? 2 : 1)
      for (; k + pack_items <= end; k += pack_items) visit(k, input_.template read<pack_items>(k), head_bits(k));
    }
    if constexpr (pack_items > 1) {
#pragma unroll 1
      for (; k < end; ++k) visit(k, input_.template read<1>(k), head_bits(k));
    }
  }

  const Job& job_;
  Op op_;
  const tiling& cut_;
  int warp_;
  detail::stretch all_;
  layout layout_;
  index_t tile_start_;  // in the order of the scan
  index_t slice_start_;
  detail::stretch items_;  // of this warp's slice
  int run_start_;          // within the slice
  int run_length_;
  unsigned char* memory_;
  typename layout::input::template slices_of<pack_items> input_;
  partial<Acc> seed_;
  place_in_tile<Acc> place_;
};

}  // namespace lookback::gpu
