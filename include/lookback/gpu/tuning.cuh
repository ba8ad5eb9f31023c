// The shape of a tile, from the size of an item and the length of the scan. It does not depend on the GPU, so the
// grouping of a floating-point scan does not either.
#pragma once

#include <lookback/error.hpp>
#include <lookback/gpu/staging.cuh>
#include <lookback/protocol/ticket.hpp>

namespace lookback::gpu {

/// Overrides for experiments.
struct tuning {
  /// Zero follows the rules below. An odd number keeps shared memory free of bank conflicts.
  int packs_per_thread = 0;
  /// A tile cannot finish before its slowest predecessor has loaded. Prefetching the input this far ahead into L2
  /// makes that wait short and even. It counts bytes read and written: a line lasts only a few microseconds there.
  int prefetch_bytes = 8 << 20;
};

/// Four tiles of this size fit on a Hopper multiprocessor, and one on any since Turing.
inline constexpr int max_tile_bytes = 52 << 10;

/// About as many as run together on such a GPU.
inline constexpr unsigned tiles_at_once = 512;

/// A paced tile loads once the tile this far before it has published its aggregate.
inline constexpr unsigned pace_distance = 264;

/// A scan that reads and writes more than this outgrows L2, and lets its output be evicted first.
inline constexpr index_t cache_bytes = 48 << 20;

/// A scan that is well past that also prefetches its input.
constexpr bool prefetch_pays(index_t items, index_t bytes_per_item) { return items > (64 << 20) / bytes_per_item; }

/// What a kernel needs to know to cut a job into tiles.
struct tiling {
  int packs_per_thread;
  unsigned tiles;
  int output_slices;  // that the warps take turns to use
  int shared_bytes;
  bool streams;
  index_t prefetch_distance;  // items
};

template <class Job>
struct tile_shape {
  using layout = staging<Job>;
  static constexpr int pack_bytes = layout::pack_items * (layout::input::item_bytes + layout::result_bytes);

  /// Tiles of the widest items are a little larger, to keep their statuses under 0.5% of the input.
  static constexpr int max_bytes = sizeof(typename Job::accumulator) > 192 ? 56 << 10 : max_tile_bytes;
  /// Wide items take fewer threads. Each then has the registers for them, and enough packs to repay its fixed costs.
  static constexpr int threads = [] {
    constexpr int accumulator_bytes = sizeof(typename Job::accumulator);
    int count = 256;
    while (count > warp_size && (count * accumulator_bytes > 4096 || max_bytes / count < 7 * pack_bytes)) count /= 2;
    return count;
  }();
  static constexpr int warps = threads / warp_size;
  static constexpr int fewest_output_slices = detail::greatest(warps / 4, 1);
  /// The bytes that one pack for each thread takes.
  static constexpr int row_bytes(int output_slices) {
    return warp_size * layout::pack_items * (warps * layout::input::item_bytes + output_slices * layout::result_bytes);
  }
  static constexpr int max_packs = (max_bytes / row_bytes(fewest_output_slices) - 1) | 1;
  /// Packs for each thread in a step of a widening sum. A warp's share of the output slices needs one more as a margin.
  static constexpr int step_packs = max_packs * fewest_output_slices >= 6 * warps ? 5 : 3;
  __device__ static bool has_room_for_steps(int packs, int output_slices) {
    return output_slices < warps && packs * output_slices >= (step_packs + 1) * warps;
  }
  /// Caps the registers at what a full multiprocessor leaves to a thread.
  static constexpr int min_blocks = 4;

  /// Left alone, tiles move in convoys that all load, then all wait, then all store. Pacing lets only about half of
  /// them load at a time. Where segments, iterators or turns at the output upset that balance, only the first waves are
  /// paced.
  __device__ static bool is_paced(unsigned tile, unsigned tiles) {
    constexpr bool is_plain = !Job::segmented && layout::in_place && layout::input::bulk_loads == layout::input::slices;
    return is_narrow<typename Job::accumulator> && tiles > tiles_at_once && tile >= pace_distance &&
           (is_plain || tile < 3 * pace_distance);
  }

  static tiling cut(const Job& job, tuning tune = {}) {
    const int packs = tune.packs_per_thread > 0 ? tune.packs_per_thread : packs_for(job.n);
    const index_t tiles = detail::ceil_div<index_t>(job.n, packs * items_per_pack_row);
    detail::require(tiles <= protocol::max_tiles, "the input is too long");

    int output_slices = warps;
    while (output_slices > fewest_output_slices && packs * row_bytes(output_slices) > max_bytes) output_slices /= 2;

    index_t bytes_per_item = sizeof(typename Job::result);
    for (const detail::array_walk& array : job.reads) bytes_per_item += detail::greatest(array.step, -array.step);
    const bool streams = job.n > cache_bytes / bytes_per_item;
    // Keys take as long to read as the prefetch saves, and push its lines out of L2.
    const bool prefetches = prefetch_pays(job.n, bytes_per_item) && !detail::is_key_cuts<typename Job::cut_source>;
    int shared_bytes = layout{warp_size * packs * layout::pack_items}.output_offset(warps, output_slices);
    // Tiles that all run at once spread evenly only if no more than four fit on a multiprocessor.
    if (tiles > tiles_at_once / 2 && tiles <= tiles_at_once) shared_bytes = detail::greatest(shared_bytes, 46 << 10);
    return {packs,   static_cast<unsigned>(detail::greatest<index_t>(tiles, 1)), output_slices, shared_bytes,
            streams, prefetches ? tune.prefetch_bytes / bytes_per_item : 0};
  }

 private:
  static constexpr index_t items_per_pack_row = index_t{threads} * layout::pack_items;

  static int packs_for(index_t n) {
    const index_t rows = detail::ceil_div(n, items_per_pack_row);
    const auto packs_for_tiles = [&](index_t tiles) { return detail::ceil_div(rows, tiles) | 1; };
    // One block needs no ticket and no look-back, and 128 need only one hop. Beyond that, leave half of the GPU to the
    // next scan while tiles stay small, and then fill it.
    index_t packs = packs_for_tiles(rows <= 5 ? 1 : 128);
    if (packs > 5) packs = detail::clamp<index_t>(packs_for_tiles(tiles_at_once / 2), 5, 7);
    packs = detail::greatest(packs, packs_for_tiles(tiles_at_once));
    return static_cast<int>(detail::least<index_t>(packs, max_packs));
  }
};

}  // namespace lookback::gpu
