// A warp's slice of a tile, staged in shared memory: aligned, and in the order of the items' positions, whatever
// the alignment and direction of its source. The code that scans a slice therefore has one form, and one grouping.
#pragma once

#include <cstdint>

#include <lookback/detail/cuts.hpp>
#include <lookback/gpu/pack.cuh>

namespace lookback::gpu {

/// Unused bytes after a slice, into which a misaligned copy spills. It keeps slices on cache lines.
inline constexpr int slice_margin = 128;

/// Moves `bytes` down by less than a vector to the aligned address `to`, and may spill into the margin. `distance` is a
/// multiple of `Alignment`. Words take fewer instructions than vectors, whose words would have to be selected.
template <int Alignment>
__device__ void slide_down(unsigned char* to, int distance, int bytes) {
  unsigned* target = reinterpret_cast<unsigned*>(to) + lane_id();
  const unsigned* source = target + distance / 4;
  copy_in_batches<13>(
      detail::ceil_div(bytes, 4 * warp_size),
      [=](int i) {
        const unsigned* word = source + index_t{i} * warp_size;
        return Alignment % 4 == 0 ? *word : __funnelshift_r(word[0], word[1], 8 * distance);
      },
      [=](int i, unsigned word) {
        __syncwarp();  // every lane has read before any overwrites
        target[index_t{i} * warp_size] = word;
      });
  __syncwarp();
}

/// Global bytes, split into whole aligned vectors and the few bytes on either side. Nothing outside is touched.
struct split_bytes {
  unsigned char* global;
  int head;  // bytes before the first vector
  int body;
  int size;

  __device__ split_bytes(const void* address, int bytes)
      : global(static_cast<unsigned char*>(const_cast<void*>(address))),
        head(detail::least(bytes, static_cast<int>(-address_of(address) % vector_bytes))),
        body((bytes - head) / vector_bytes * vector_bytes),
        size(bytes) {}

  /// The calling warp copies them to `to`, which is aligned as they are.
  __device__ void start_load(unsigned char* to, const warp_loads& loads) const {
    loads.start(to + head, global + head, body);
    if (const int byte = edge_byte(); byte >= 0) to[byte] = global[byte];
  }

  /// The calling warp fills them from shared memory of any alignment.
  __device__ void store(const unsigned char* from, bool evict_first) const {
    if (const int byte = edge_byte(); byte >= 0) global[byte] = from[byte];
    warp_store(global + head, from + head, body, evict_first);
  }

 private:
  /// The byte at an edge that this lane moves, or -1. Half of the warp takes each edge.
  __device__ int edge_byte() const {
    const int lane = lane_id();
    const int byte = lane < vector_bytes ? lane : head + body + lane - vector_bytes;
    return byte < (lane < vector_bytes ? head : size) ? byte : -1;
  }
};

/// `capacity` items of type `T` in shared memory, a multiple of `Pack` for each lane. A reversed scan starts at its
/// end.
template <class T, int Pack>
class slice {
 public:
  __device__ slice(unsigned char* memory, int capacity, bool reversed)
      : memory_(memory), capacity_(capacity), reversed_(reversed) {}

  /// The `Items` items from the `k`th in the order of the scan. They lie last first if it is reversed.
  template <int Items>
  __device__ const pack<T, Items>& read(int k) const {
    return at<Items>(index_of(k, Items));
  }

  /// Writes a pack or an item where `read` would find it.
  template <class Items>
  __device__ void put(int k, const Items& items) const {
    overwrite(index_of(k, sizeof items / sizeof(T)), items);  // NOLINT(bugprone-sizeof-expression)
  }

  /// Arrays arrive by a bulk load, to wherever it can put them. Other iterators are read one item at a time.
  template <class It>
  __device__ void start_load(const It& from, const detail::stretch& items, const warp_loads& loads) const {
    if constexpr (detail::is_array<It>) {
      const placement place = place_of(from, items);
      place.bytes.start_load(memory_ + place.offset + place.skew, loads);
    } else {
      const It first = from + (items.first + lane_id());
      detail::box<T>* mine = items_of_lane(items);
      wait_for_previous_kernel();
      copy_in_batches<batch_of<T>>(
          lane_share(static_cast<int>(items.count)), [&](int i) -> T { return *(first + index_t{i} * warp_size); },
          [&](int i, const T& item) { mine[index_t{i} * warp_size] = item; });
    }
  }

  /// Once the load has arrived, puts an array's items in their places.
  template <class It>
  __device__ void finish_load(const It& from, const detail::stretch& items) const {
    if constexpr (detail::is_array<It>) {
      const placement place = place_of(from, items);
      if (place.skew != 0) slide_down<alignof(T)>(memory_, place.skew, size());
      if constexpr (descends<It>) mirror();
    }
  }

  /// The reverse of both steps.
  template <class It>
  __device__ void store(const It& to, const detail::stretch& items, [[maybe_unused]] bool evict_first) const {
    __syncwarp();
    if constexpr (detail::is_array<It>) {
      const placement place = place_of(to, items);
      if constexpr (descends<It>) mirror();
      place.bytes.store(memory_ + place.offset, evict_first);
    } else {
      const It first = to + (items.first + lane_id());
      const detail::box<T>* mine = items_of_lane(items);
      copy_in_batches<detail::least(batch_of<T>, 4)>(
          lane_share(static_cast<int>(items.count)), [&](int i) -> T { return mine[index_t{i} * warp_size].value; },
          [&](int i, const T& item) { *(first + index_t{i} * warp_size) = item; });
    }
  }

 private:
  template <class It>
  static constexpr bool descends = !cuda::std::is_pointer_v<It>;

  template <int Items>
  __device__ pack<T, Items>& at(int index) const {
    return *reinterpret_cast<pack<T, Items>*>(memory_ + index * static_cast<int>(sizeof(T)));
  }

  __device__ int index_of(int k, int items) const {
    return k * (reversed_ ? -1 : 1) + (reversed_ ? capacity_ - items : 0);
  }

  /// With the widest accesses that their type allows.
  template <class Items>
  __device__ void overwrite(int index, const Items& items) const {
    ::new (static_cast<void*>(&at<1>(index))) Items(items);
  }

  /// The first of the items that this lane moves one at a time.
  __device__ detail::box<T>* items_of_lane(const detail::stretch& items) const {
    return at<1>(index_of(0, static_cast<int>(items.count)) + lane_id()).item;
  }

  struct placement {
    split_bytes bytes;
    int offset;  // of the lowest address's byte in the slice
    int skew;    // how much higher it must lie to be aligned like its source
  };

  template <class It>
  __device__ placement place_of(const It& array, const detail::stretch& items) const {
    const T* lowest = &array[descends<It> ? items.first + items.count - 1 : items.first];
    const int bytes = static_cast<int>(items.count * sizeof(T));
    const int offset = descends<It> != reversed_ ? size() - bytes : 0;
    const auto skew = static_cast<int>((address_of(lowest) - offset) % vector_bytes);
    return {{lowest, bytes}, offset, skew};
  }

  __device__ int size() const { return capacity_ * static_cast<int>(sizeof(T)); }

  __device__ void mirror() const {
#pragma unroll 1
    for (int low = lane_id() * Pack; low < capacity_ / 2; low += warp_size * Pack) {
      const int high = capacity_ - Pack - low;
      const pack<T, Pack> from_low = gpu::turned(at<Pack>(low), true);
      const pack<T, Pack> from_high = gpu::turned(at<Pack>(high), true);
      overwrite(high, from_low);
      overwrite(low, from_high);
    }
    __syncwarp();
  }

  unsigned char* memory_;
  int capacity_;
  bool reversed_;
};

}  // namespace lookback::gpu
