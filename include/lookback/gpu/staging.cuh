// Which slices a warp needs for a job, and where they lie in its share of shared memory.
#pragma once

#include <lookback/detail/job.hpp>
#include <lookback/gpu/slice.cuh>

namespace lookback::gpu {

/// The slices of a job's input.
template <class In>
struct staged_input {
  using item = detail::item_t<In>;
  static constexpr int slices = 1;
  static constexpr unsigned bulk_loads = detail::is_array<In> ? 1 : 0;
  static constexpr int item_bytes = sizeof(item);
  static constexpr int widest_item = sizeof(item);
  static constexpr int first_item = sizeof(item);

  template <int Pack>
  using slices_of = slice<item, Pack>;
};

/// A recurrence's two arrays have a slice each, so that both arrive by bulk loads.
template <class A, class B>
struct staged_input<detail::coefficient_arrays<A, B>> {
  using arrays = detail::coefficient_arrays<A, B>;
  using item = detail::item_t<arrays>;
  static constexpr int slices = 2;
  static constexpr unsigned bulk_loads = staged_input<A>::bulk_loads + staged_input<B>::bulk_loads;
  static constexpr int item_bytes = staged_input<A>::item_bytes + staged_input<B>::item_bytes;
  static constexpr int widest_item = detail::greatest(staged_input<A>::item_bytes, staged_input<B>::item_bytes);
  static constexpr int first_item = staged_input<B>::item_bytes;

  template <int Pack>
  struct slices_of {
    slice<detail::item_t<B>, Pack> b;
    slice<detail::item_t<A>, Pack> a;

    __device__ slices_of(unsigned char* memory, int capacity, bool reversed)
        : b(memory, capacity, reversed), a(memory + capacity * first_item + slice_margin, capacity, reversed) {}

    __device__ void start_load(const arrays& from, const detail::stretch& items, const warp_loads& loads) const {
      a.start_load(from.a, items, loads);
      b.start_load(from.b, items, loads);
    }
    __device__ void finish_load(const arrays& from, const detail::stretch& items) const {
      a.finish_load(from.a, items);
      b.finish_load(from.b, items);
    }
    template <int Items>
    __device__ pack<item, Items> read(int k) const {
      const auto as = a.template read<Items>(k);
      const auto bs = b.template read<Items>(k);
      pack<item, Items> both;
#pragma unroll
      for (int i = 0; i < Items; ++i) both.item[i] = item{as.item[i].value, bs.item[i].value};
      return both;
    }
  };
};

/// Each warp has its input slices, and then a bit for each item that starts a segment. Results of the first input's
/// size overwrite that input. Others have slices of their own, which the warps take turns to use: a tile spends most
/// of its life waiting with only its input, and speed depends on how much input fits.
template <class Job>
struct staging {
  using input = staged_input<typename Job::input>;
  using result = typename Job::result;

  static constexpr bool in_place = sizeof(result) == input::first_item;
  static constexpr int result_bytes = in_place ? 0 : sizeof(result);
  static constexpr int widest_item = detail::greatest<int>(input::widest_item, sizeof(result));
  /// The fewest of the widest items that fill whole vectors.
  static constexpr int pack_items = widest_item >= vector_bytes ? 1 : vector_bytes / widest_access(widest_item);

  int capacity;  // items in a slice

  constexpr __host__ __device__ int heads_offset() const {
    return capacity * input::item_bytes + input::slices * slice_margin;
  }
  constexpr __host__ __device__ int warp_bytes() const {
    return detail::round_up(heads_offset() + (Job::segmented ? capacity / 8 + vector_bytes : 0), slice_margin);
  }
  /// Where output slice `index` starts. One past the last gives the size of all that the block stages.
  constexpr __host__ __device__ int output_offset(int warps, int index) const {
    const int output_bytes = in_place ? 0 : detail::round_up(capacity * result_bytes, slice_margin) + slice_margin;
    return warps * warp_bytes() + index * output_bytes;
  }
};

__device__ inline unsigned char* dynamic_shared_memory() {
  extern __shared__ __align__(slice_margin) unsigned char lookback_shared_memory[];
  return lookback_shared_memory;
}

}  // namespace lookback::gpu
