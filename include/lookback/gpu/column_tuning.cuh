// The shape of a column tile: a band of rows across a strip of columns. As in tuning.cuh, it does not depend on the
// GPU.
#pragma once

#include <lookback/gpu/rectangle.cuh>
#include <lookback/gpu/tuning.cuh>
#include <lookback/protocol/tree_walk.hpp>

namespace lookback::gpu {

struct column_tiling {
  index_t rows;
  int width;       // columns in a strip
  int runs;        // threads on each column
  int run_length;  // rows
  int pitch;       // of a row in shared memory
  unsigned strips;
  unsigned bands;
  unsigned reach;      // if not zero, every band finds the start of its segment within this many before it
  int prefetch_bands;  // how far ahead
  int prefetch_share;  // items for each warp

  constexpr __host__ __device__ int height() const { return runs * run_length; }
};

template <class Job>
struct column_shape {
  using Acc = typename Job::accumulator;
  static constexpr unsigned radix = 8;
  using walk = protocol::tree_walk<radix>;

  /// An item, and then its result in the same place.
  union cell {
    pack<detail::item_t<typename Job::input>, 1> item;
    detail::box<typename Job::result> result;
  };

  static constexpr int threads = sizeof(Acc) <= 16 && sizeof(cell) <= 16 ? 256 : (sizeof(Acc) <= 64 ? 64 : 32);
  using staged = rectangle<cell, threads>;
  /// Wider strips have longer rows to move, but more statuses for their items.
  static constexpr int usual_width = threads / 4;
  /// Of a strip that looks back.
  static constexpr int max_width = sizeof(Acc) <= 4 ? 2 * usual_width : usual_width;

  struct shared_state {
    partial<Acc> seed;  // here, since registers are short
    partial<Acc> group_totals[threads];
    union {  // one after the other
      partial<Acc> run_totals[threads];
      protocol::carries<Acc, walk::levels> before[max_width];
    };
  };
  /// Four tiles fit on a Hopper multiprocessor, and one on any since Turing.
  static constexpr int max_bytes = (55 << 10) - static_cast<int>(sizeof(shared_state));

  static column_tiling cut(const Job& job, tuning tune) {
    const index_t columns = job.cuts.width;
    const index_t rows = job.n / columns;
    const auto longest_run = [&](index_t width) -> index_t {
      if (tune.packs_per_thread > 0) return tune.packs_per_thread;
      const index_t pitch = staged::pitch(static_cast<int>(width), detail::greatest(width, columns));
      return (detail::clamp<index_t>(max_bytes / (threads / width * pitch), 1, 127) - 1) | 1;
    };

    // A strip is wider where it then holds whole rows, or where one band then covers all the rows. It is wider too
    // where it shares the sectors at its edges with its neighbours: the widest, if the band above is long finished.
    // Otherwise, where there are few strips, they are narrower: a taller band has fewer others to wait for.
    const bool shares_sectors = columns > max_width && columns * sizeof(cell) % sector_bytes != 0;
    index_t width = columns <= max_width ? columns : usual_width;
    if (columns > max_width && columns <= 16 * max_width && sizeof(cell) >= 4) width = usual_width / 2;
    if (shares_sectors) width = columns > 64 * max_width ? max_width : detail::least(max_width, threads / walk::levels);
    while (2 * width <= threads && rows <= threads / (2 * width) * longest_run(2 * width)) width *= 2;
    // Equal strips, on sector boundaries where the rows allow it.
    width = detail::ceil_div(columns, detail::ceil_div(columns, width));
    if (columns % 8 == 0) width = detail::round_up<index_t>(width, 8);
    const index_t strips = detail::ceil_div(columns, width);

    // Short runs where long ones would leave rows unused, or the GPU idle.
    const index_t runs = threads / width;
    const index_t bands_needed = width > max_width ? 1
                                                   : detail::greatest(detail::ceil_div(rows, runs * longest_run(width)),
                                                                      detail::ceil_div<index_t>(128, strips));
    const index_t run_length = detail::greatest<index_t>(detail::ceil_div(rows, runs * bands_needed) | 1,
                                                         detail::least<index_t>(longest_run(width), 5));
    const index_t bands = detail::ceil_div(rows, runs * run_length);
    detail::require(strips * bands <= protocol::max_tiles, "the input is too long");

    const index_t height = runs * run_length;
    constexpr index_t bytes_per_item = 2 * sizeof(cell);
    const index_t bands_ahead = prefetch_pays(job.n, bytes_per_item) && !shares_sectors
                                    ? tune.prefetch_bytes / (bytes_per_item * columns * height)
                                    : 0;
    const index_t reach = detail::ceil_div(job.cuts.down.length, height);
    return {rows,
            static_cast<int>(width),
            static_cast<int>(runs),
            static_cast<int>(run_length),
            staged::pitch(static_cast<int>(width), columns),
            static_cast<unsigned>(strips),
            static_cast<unsigned>(bands),
            static_cast<unsigned>(reach < radix ? reach : 0),
            static_cast<int>(bands_ahead),
            static_cast<int>(detail::ceil_div<index_t>(height * width, threads / warp_size))};
  }

  /// Slots from one band's statuses to the next's: no two bands share a cache line.
  static constexpr __host__ __device__ std::size_t band_slots(index_t columns) {
    constexpr std::size_t slot_words = detail::power_of_two_at_least(detail::pieces<Acc>::count);
    return detail::round_up<std::size_t>(columns, detail::ceil_div(protocol::words_per_line, slot_words));
  }
};

}  // namespace lookback::gpu
