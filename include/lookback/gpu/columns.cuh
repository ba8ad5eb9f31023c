// Scans down the columns of a row-major array.
//
// A tile is a band of rows across a strip of columns. Each thread scans a run of rows in one column, and each column
// looks back on its own, through the same walk and statuses as a flat scan.
#pragma once

#include <lookback/gpu/block_look_back.cuh>
#include <lookback/gpu/callable.cuh>
#include <lookback/gpu/column_tuning.cuh>
#include <lookback/gpu/heads.cuh>
#include <lookback/gpu/queue.cuh>
#include <lookback/gpu/thread_scan.cuh>

namespace lookback::gpu {

/// Every thread of the block calls each member.
template <class Job, class Signals>
class column_tile {
  using shape = column_shape<Job>;
  using Acc = typename Job::accumulator;
  using Op = typename Job::operation;
  using cell = typename shape::cell;
  using walk = typename shape::walk;
  using carries = protocol::carries<Acc, walk::levels>;
  using team = protocol::lone_thread<sizeof(Acc) <= 4 ? 7 : (sizeof(Acc) <= 8 ? 4 : 1)>;
  /// Runs fold in groups of this many, as the threads of a flat scan do in warps.
  static constexpr int group_runs = 8;

 public:
  // The columns of a strip are polled together, so their statuses lie side by side.
  using board = protocol::status_board<Acc, Signals, walk::revisions, 1>;

  __device__ column_tile(const Job& job, const column_tiling& cut, unsigned id)
      : job_(job),
        op_(job.op),
        cut_(cut),
        id_(id),
        area_(area_of(id)),
        run_(static_cast<int>(threadIdx.x) / cut.width),
        column_(static_cast<int>(threadIdx.x) % cut.width),
        run_length_(column_ < area_.columns ? detail::clamp(rows() - run_ * cut.run_length, 0, cut.run_length) : 0),
        staged_(dynamic_shared_memory(),
                {area_.rows.first * job.cuts.width + area_.first_column, rows(), area_.columns, job.cuts.width, job.n},
                cut.pitch, job.in),
        heads_(job.cuts.down, area_.rows, run_length_ > 0 ? run_ * cut.run_length : 0),
        warp_has_heads_(__any_sync(all_lanes, heads_.first() < run_length_)) {
    require_device_callable(job);
    if (threadIdx.x == 0) shared().seed = job.seed();  // the barrier that ends `load` publishes it
  }

  __device__ void load() const {
    staged_.load(job_.in, [this] { prefetch_later_band(); });
  }

  /// Reduces each column, publishes its aggregate, and waits for the bands above.
  __device__ void look_back(protocol::workspace memory, unsigned epoch) {
    partial<Acc> total = primed<Op>(partial<Acc>{});
    for_each_pack([&](const auto& rows, unsigned heads) {
      reduce_pack<Job>(total, rows.items(), /*turn=*/false, heads, shared().seed, op_);
    });
    total.present = run_length_ > 0;
    total.closed = heads_.first() < run_length_;
    shared().run_totals[threadIdx.x] = total;
    __syncthreads();

    const int group = run_ / group_runs;
    if (run_ < cut_.runs) {
      place_.before_thread =
          fold_down(shared().run_totals + group * group_runs * cut_.width, column_, run_ % group_runs);
      place_.through_thread = join(place_.before_thread, total, op_);
      if (run_ % group_runs == group_runs - 1 || run_ == cut_.runs - 1) {
        shared().group_totals[group * cut_.width + column_] = place_.through_thread;
      }
    }
    __syncthreads();
    if (run_ < cut_.runs) place_.before_group = fold_down(shared().group_totals, column_, group);
    if (cut_.bands == 1) return;

    const walk band(id_ / cut_.strips, cut_.bands);
    const auto statuses_of = [&](int column) {
      return board(memory, epoch, Signals{}, area_.first_column + column, shape::band_slots(job_.cuts.width));
    };
    // The thread with a column's last run speaks for it.
    const bool speaks = run_ == cut_.runs - 1 && column_ < area_.columns;
    // Read back from shared memory, since registers held across the polls would spill.
    const auto aggregate = [&] {
      return join(place_.before_group, shared().group_totals[group * cut_.width + column_], op_);
    };
    if (speaks) announce(band, statuses_of(column_), aggregate());
    __syncwarp();
#pragma unroll 1
    for (int task = static_cast<int>(threadIdx.x); task < walk::levels * area_.columns; task += shape::threads) {
      const int level = task / area_.columns;
      const int column = task % area_.columns;
      const protocol::slot_range slots = slots_to_fold(band, level);
      shared().before[column].level[level] = team::fold(statuses_of(column), slots.first, slots.count, op_);
    }
    __syncthreads();
    if (speaks && cut_.reach == 0) band.conclude(statuses_of(column_), shared().before[column_], aggregate(), op_);
  }

  __device__ void scan_and_store() {
    if (run_length_ > 0) {
      const carries before_tile = cut_.bands == 1 ? carries{} : shared().before[column_];
      thread_scan<Job, walk::levels> scan(place_, before_tile, job_.exclusive, op_);
      for_each_pack([&](const auto& rows, unsigned heads) {
        rows.put(scan(rows.items(), /*turn=*/false, heads, shared().seed));
      });
      if (scan.must_replace_last && !job_.exclusive) {
        run_cells(run_length_ - 1).next().result = Job::result_of(scan.last().value());
      }
    }
    staged_.store(job_.out);
  }

 private:
  struct area {
    detail::stretch rows;
    index_t first_column;
    int columns;
  };

  __device__ static auto& shared() {
    __shared__ detail::uninitialized<typename shape::shared_state> state;
    return *state;
  }

  __device__ detail::stretch rows_of(index_t band) const {
    return detail::stretch{0, cut_.rows, job_.reversed}.part(band * cut_.height(), cut_.height());
  }

  /// A band is one range of memory, so the warps of all its strips share out a later one in whole lines.
  __device__ void prefetch_later_band() const {
    if (cut_.prefetch_bands == 0) return;
    const detail::stretch later = rows_of(index_t{id_ / cut_.strips} + cut_.prefetch_bands);
    const index_t warp = id_ % cut_.strips * (shape::threads / warp_size) + warp_id();
    const detail::stretch share =
        detail::stretch{later.first * job_.cuts.width, later.count * job_.cuts.width, false}.part(
            warp * cut_.prefetch_share, cut_.prefetch_share);
    prefetch(job_.reads, share.first, share.count);
  }

  __device__ area area_of(unsigned id) const {
    const index_t first_column = index_t{id % cut_.strips} * cut_.width;
    return {rows_of(id / cut_.strips), first_column,
            static_cast<int>(detail::least<index_t>(cut_.width, job_.cuts.width - first_column))};
  }

  // Segments that span only a few bands need no tree: a band folds all those within reach, in one hop.
  __device__ void announce(const walk& band, const board& statuses, const partial<Acc>& aggregate) {
    if (cut_.reach > 0) return statuses.publish(band.tile, aggregate);
    band.announce(team{}, statuses, aggregate, op_);
  }
  __device__ protocol::slot_range slots_to_fold(const walk& band, int level) const {
    if (cut_.reach == 0) return band.earlier_siblings(level);
    const unsigned count = level == 0 ? detail::least(cut_.reach, band.tile) : 0;
    return {band.tile - count, count};
  }

  __device__ int rows() const { return static_cast<int>(area_.rows.count); }

  /// This thread's run from its `k`th row on, in the order of the scan.
  __device__ auto run_cells(int k) const {
    const int row = run_ * cut_.run_length + k;
    return staged_.cells(job_.reversed ? rows() - 1 - row : row, column_, job_.reversed ? -1 : 1);
  }

  __device__ partial<Acc> fold_down(const partial<Acc>* totals, int column, int count) {
    return protocol::fold_left(totals + column, count, cut_.width, op_);
  }

  /// The next cells of a run. Reading them all before writing any keeps their latencies from adding up.
  template <int Rows>
  struct cell_pack {
    cell* cells[Rows];

    template <class Cursor>
    __device__ explicit cell_pack(Cursor& run) {
#pragma unroll
      for (cell*& each : cells) each = &run.next();
    }
    __device__ auto items() const {
      pack<detail::item_t<typename Job::input>, Rows> read;
#pragma unroll
      for (int i = 0; i < Rows; ++i) read.item[i] = cells[i]->item.item[0];
      return read;
    }
    __device__ void put(const pack<typename Job::result, Rows>& results) const {
#pragma unroll
      for (int i = 0; i < Rows; ++i) cells[i]->result = results.item[i];
    }
  };

  /// Calls `visit(cell_pack, head_bits)` down this thread's run: whole packs, then single rows. Most runs have no
  /// heads, and a loop of their own with no tests for them.
  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
    constexpr int pack_rows = sizeof(cell) <= 8 ? 4 : 1;
    auto run = run_cells(0);
    int done = 0;
    if (pack_rows > 1 && !warp_has_heads_) {
#pragma unroll 1
      for (; done + pack_rows <= run_length_; done += pack_rows) visit(cell_pack<pack_rows>(run), 0U);
    }
#pragma unroll 1
    for (; done < run_length_; done += warp_size) {
      unsigned heads = heads_.from(done);
      int left = detail::least(run_length_ - done, warp_size);
#pragma unroll 1
      for (; left >= pack_rows; left -= pack_rows, heads >>= pack_rows) visit(cell_pack<pack_rows>(run), heads);
      if constexpr (pack_rows > 1) {
#pragma unroll 1
        for (; left > 0; --left, heads >>= 1) visit(cell_pack<1>(run), heads);
      }
    }
  }

  const Job& job_;
  Op op_;
  const column_tiling& cut_;
  unsigned id_;
  area area_;
  int run_;
  int column_;
  int run_length_;
  typename shape::staged staged_;
  row_heads heads_;  // within the run
  bool warp_has_heads_;
  place_in_tile<Acc> place_;
};

template <class Job, class Signals>
__global__ void __launch_bounds__(column_shape<Job>::threads, is_narrow<typename Job::accumulator> ? 4 : 1)
    column_kernel(const __grid_constant__ Job job, const __grid_constant__ column_tiling cut,
                  protocol::workspace memory) {
  // Within one band no tile waits for another, and any order will do.
  const protocol::ticket ticket = cut.bands == 1 ? protocol::ticket{blockIdx.x, 0} : draw_block_ticket<Signals>(memory);
  overlap_with_neighbouring_kernels();

  column_tile<Job, Signals> items(job, cut, ticket.tile);
  items.load();
  items.look_back(memory, ticket.epoch);
  items.scan_and_store();
}

template <class Signals, class Job>
void scan_columns(const Job& job, tuning tune, const queue& on) {
  using shape = column_shape<Job>;
  const column_tiling cut = shape::cut(job, tune);
  const std::size_t slots = shape::walk::slots(cut.bands) * shape::band_slots(job.cuts.width);
  const int shared_bytes = shape::staged::shared_bytes(cut.height(), cut.pitch);
  on.launch_with_workspace(
      cut.bands == 1 ? protocol::workspace_size{} : column_tile<Job, Signals>::board::size_for(slots),
      column_kernel<Job, Signals>, {cut.strips * cut.bands, shape::threads, shared_bytes}, job, cut);
}

}  // namespace lookback::gpu
