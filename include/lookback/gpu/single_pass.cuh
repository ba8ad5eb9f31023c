// The scan: one kernel, in which each item is read once and written once.
#pragma once

#include <type_traits>

#include <lookback/gpu/block_look_back.cuh>
#include <lookback/gpu/columns.cuh>
#include <lookback/gpu/queue.cuh>
#include <lookback/gpu/tile.cuh>

namespace lookback::gpu {

template <class Job, class LookBack>
__global__ void __launch_bounds__(tile_shape<Job>::threads, tile_shape<Job>::min_blocks)
    scan_kernel(const __grid_constant__ Job job, const __grid_constant__ tiling cut, protocol::workspace memory) {
  // 1. Draw a tile from the ticket. This may overlap the stream's previous scan, which let this kernel start only
  //    after drawing all of its own tickets.
  LookBack look_back(memory, job.op);
  if (gridDim.x > tiles_at_once) let_next_kernel_start();

  tile<Job> items(job, cut, look_back.id());
  if (items.is_past_end()) {
    look_back.abstain();
    items.skip();
    return;
  }

  // 2. Load it and reduce it.
  if (tile_shape<Job>::is_paced(look_back.id(), gridDim.x)) look_back.wait_for(look_back.id() - pace_distance);
  items.load();
  let_next_kernel_start();  // any sooner, the next scan's blocks would crowd a small one's onto few multiprocessors
  const auto aggregate = items.reduce();

  // 3. Publish the aggregate, and wait for the tiles before it.
  const auto& carries = look_back.exchange(aggregate, Job::segmented && aggregate.closed);

  // 4. Scan it and store it.
  items.scan_and_store(carries);
}

/// The algorithm behind `lookback::device`. A `void` parameter takes whatever is fastest among the choices that keep
/// every guarantee.
template <class Signals = void, class Walk = void>
struct single_pass {
  tuning tune{};

  template <class Job>
  void run(const Job& job, const queue& on) const {
    using Acc = typename Job::accumulator;
    using Op = typename Job::operation;
    using signals = detail::or_else_t<Signals, default_signals<Acc>>;

    if constexpr (std::is_same_v<typename Job::cut_source, detail::column_cuts>) {
      scan_columns<signals>(job, tune, on);
    } else {
      constexpr bool slides = detail::is_exact<Op, Acc> && !std::is_base_of_v<protocol::tagged_words, signals>;
      using walk = detail::or_else_t<Walk, std::conditional_t<slides, protocol::window_walk, default_tree<Acc>>>;
      using look_back = block_look_back<Acc, Op, signals, walk>;

      const tiling cut = tile_shape<Job>::cut(job, tune);
      on.launch_with_workspace(look_back::size_for(cut.tiles), scan_kernel<Job, look_back>,
                               {cut.tiles, tile_shape<Job>::threads, cut.shared_bytes}, job, cut);
    }
  }
};

struct default_algorithm : single_pass<> {};

}  // namespace lookback::gpu
