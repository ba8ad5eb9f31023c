// A rectangle of a row-major array, staged in shared memory by a whole block.
#pragma once

#include <cstdint>

#include <lookback/gpu/slice.cuh>
#include <lookback/gpu/strip_rows.cuh>

namespace lookback::gpu {

/// Which items of an array a rectangle covers.
struct rectangle_area {
  index_t first;
  int rows;
  int columns;
  index_t array_columns;
  index_t array_items;
};

/// Every `step`th place of an iterator, for one addition each.
template <class It, class Step = index_t>
struct strided {
  detail::box<It> at;
  Step step;

  __device__ It next() {
    const It now = at.value;
    at = now + step;
    return now;
  }
};

/// Each `Cell` holds an `item`, and later a `result`. Every thread of the block calls `load` and `store`.
///
/// Each row is aligned like its source, so that an array moves as whole vectors at any width and address. Other
/// iterators move an item at a time.
template <class Cell, int Threads>
class rectangle {
  static constexpr int cell_bytes = sizeof(Cell);
  static constexpr int warps = Threads / warp_size;

  template <class It, class T = detail::item_t<It>>
  static constexpr bool moves_vectors =
      cuda::std::is_pointer_v<It> && sizeof(T) == cell_bytes && alignof(T) == alignof(Cell);

 public:
  /// Vectors spill past a row's ends, so rows lie apart unless they are adjacent in the array too.
  static constexpr __host__ __device__ int pitch(int columns, index_t array_columns) {
    const auto gap = static_cast<int>((array_columns - columns) * cell_bytes % vector_bytes);
    return columns * cell_bytes + (columns == array_columns ? 0 : gap + vector_bytes);
  }
  static constexpr int shared_bytes(int rows, int pitch) { return rows * pitch + 3 * vector_bytes; }

  template <class In>
  __device__ rectangle(unsigned char* memory, const rectangle_area& area, int pitch, const In& in)
      : memory_(memory), area_(area), pitch_(pitch) {
    if constexpr (moves_vectors<In>) memory_ += address_of(in + area.first) % vector_bytes;
  }

  /// The cells down a column, from `row` on and `step` rows apart.
  struct cursor {
    strided<unsigned char*, int> bytes;

    __device__ Cell& next() { return *reinterpret_cast<Cell*>(bytes.next()); }
  };
  __device__ cursor cells(int row, int column, int step) const {
    return {{memory_ + row * pitch_ + column * cell_bytes, step * pitch_}};
  }

  /// Calls `meanwhile()` once this thread's loads are under way.
  template <class In, class Meanwhile>
  __device__ void load(const In& in, Meanwhile meanwhile) const {
    if constexpr (moves_vectors<In>) {
      if (is_contiguous()) {
        __shared__ std::uint64_t barriers[warps];
        const int warp = warp_id();
        const warp_loads loads(barriers[warp], 1);
        share_of(in, warp).start_load(memory_ + share_start(warp), loads);
        meanwhile();
        loads.wait(1);
      } else {
        rows_of(in).start_load({address_of(in), address_of(in + area_.array_items)});
        meanwhile();
        __pipeline_wait_prior(0);
      }
    } else {
      const own_items own(area_);
      strided<In> from = own.in(in, area_);
      cursor to = cells(own.row, own.column, own.step);
      copy_in_batches<cell_bytes <= 4 ? 15 : batch_of<Cell>>(
          own.count, [&](int /*i*/) { return detail::read(from.next(), 0); },
          [&](int /*i*/, const auto& item) { to.next().item = {{item}}; });
      meanwhile();
    }
    __syncthreads();
  }

  template <class Out>
  __device__ void store(const Out& out) const {
    __syncthreads();
    if constexpr (moves_vectors<Out>) {
      if (is_contiguous()) {
        const int warp = warp_id();
        share_of(out, warp).store(memory_ + share_start(warp), /*evict_first=*/false);
      } else {
        rows_of(out).store();
      }
    } else {
      const own_items own(area_);
      cursor from = cells(own.row, own.column, own.step);
      strided<Out> to = own.in(out, area_);
      copy_in_batches<detail::least(batch_of<Cell>, 5)>(
          own.count, [&](int /*i*/) { return from.next().result.value; },
          [&](int /*i*/, const auto& result) { *to.next() = result; });
    }
  }

 private:
  /// A thread moves every `step`th row of one column, so neighbouring threads move neighbouring items.
  struct own_items {
    int row;
    int column;
    int step;
    int count;

    __device__ explicit own_items(const rectangle_area& area)
        : row(static_cast<int>(threadIdx.x) / area.columns),
          column(static_cast<int>(threadIdx.x) % area.columns),
          step(Threads / area.columns),
          count(row < step ? detail::ceil_div(area.rows - row, step) : 0) {}

    template <class It>
    __device__ strided<It> in(const It& array, const rectangle_area& area) const {
      return {array + (area.first + row * area.array_columns + column), step * area.array_columns};
    }
  };

  // Whole rows are one range of bytes, and each warp moves a share of it.
  __device__ bool is_contiguous() const { return area_.columns == area_.array_columns; }
  __device__ int share_start(int warp) const {
    const int bytes = area_.rows * pitch_;
    return detail::least(warp * detail::round_up(detail::ceil_div(bytes, warps), slice_margin), bytes);
  }
  __device__ split_bytes share_of(const void* array, int warp) const {
    return {static_cast<const unsigned char*>(array) + area_.first * cell_bytes + share_start(warp),
            share_start(warp + 1) - share_start(warp)};
  }

  __device__ strip_rows<Threads, alignof(Cell)> rows_of(const void* array) const {
    return {static_cast<unsigned char*>(const_cast<void*>(array)) + area_.first * cell_bytes,
            area_.array_columns * cell_bytes,
            memory_,
            pitch_,
            area_.rows,
            area_.columns * cell_bytes};
  }

  unsigned char* memory_;
  rectangle_area area_;
  int pitch_;  // bytes
};

}  // namespace lookback::gpu
