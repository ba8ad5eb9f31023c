// Marking the items of a warp's slice that start a segment, one bit each, in the order of the scan. This is all that
// keys, flags, offsets and rows differ in.
#pragma once

#include <lookback/detail/cuts.hpp>
#include <lookback/gpu/transfer.cuh>

namespace lookback::gpu {

/// A warp's slice within the scan. Bits past its items, and the bit of the scan's first item, may be left as anything.
struct slice_context {
  detail::stretch items;
  bool starts_scan;
  index_t scan_length;
};

/// Lane `i` gets the ballot of the cuts that the lanes have at `position(i)`.
template <int Words, class Cuts, class Position>
__device__ unsigned test_cuts(Cuts& cuts, Position position) {
  bool heads[Words];
#pragma unroll
  for (int i = 0; i < Words; ++i) heads[i] = cuts.cuts_at(position(i));
  unsigned mine = 0;
#pragma unroll
  for (int i = 0; i < Words; ++i) {
    const unsigned ballot = __ballot_sync(all_lanes, heads[i]);
    if (i == lane_id()) mine = ballot;
  }
  return mine;
}

/// Keys and flags. The lanes take ascending positions in either direction of the scan, so that addresses differ by
/// constants. At the slice's ends they clamp instead of branching, which keeps a batch's loads in flight together.
template <class Cuts>
__device__ void test_each_cut(Cuts cuts, const slice_context& slice, unsigned* bits) {
  constexpr int batch = 13;
  constexpr int batch_items = batch * warp_size;
  const bool reversed = slice.items.reversed;
  const int first = slice.starts_scan ? 1 : 0;
  const auto end = static_cast<int>(slice.items.count);
  if (end <= first) return;
  const index_t lowest = slice.items.cut_before(reversed ? end - 1 : first);
#pragma unroll 1
  for (int done = 0; done < end; done += batch_items) {
    const int rank = lane_id() + (reversed ? end - done - batch_items : done - first);
    const auto inside = [&](int i) { return lowest + rank + index_t{i} * warp_size; };
    const auto clamped = [&](int i) { return lowest + detail::clamp(rank + i * warp_size, 0, end - first - 1); };
    const bool is_inside = done >= first && done + batch_items <= end;
    const unsigned mine = is_inside ? gpu::test_cuts<batch>(cuts, inside) : gpu::test_cuts<batch>(cuts, clamped);

    const int word = done / warp_size + (reversed ? batch - 1 - lane_id() : lane_id());
    if (lane_id() < batch && word * warp_size < end) bits[word] = reversed ? __brev(mine) : mine;
  }
}

template <class Cuts>
__device__ void mark_heads(const Cuts& cuts, const slice_context& slice, unsigned* bits) {
  gpu::test_each_cut(cuts, slice, bits);
}

/// A bit for each byte that is not zero.
__device__ inline unsigned nonzero_bytes(uint4 vector) {
  constexpr unsigned low_bits = 0x7f7f7f7f;
  constexpr unsigned gather = 0x00204081;  // moves each byte's top bit into the product's top four
  const auto of = [](unsigned word) { return ((((word & low_bits) + low_bits) | word) & ~low_bits) * gather >> 28; };
  return of(vector.x) | of(vector.y) << 4 | of(vector.z) << 8 | of(vector.w) << 12;
}

/// An array of one-byte flags. A lane reads the three aligned vectors around its 32, so the slice takes one round trip.
template <class Flag, cuda::std::enable_if_t<sizeof(Flag) == 1 && cuda::std::is_integral_v<Flag>, int> = 0>
__device__ void mark_heads(const detail::flag_cuts<const Flag*>& cuts, const slice_context& slice, unsigned* bits) {
  struct window {
    uint4 vector[3];
  };
  constexpr index_t overreach = sizeof(window);
  const detail::stretch& items = slice.items;
  if (items.first < overreach || items.first + items.count + overreach > slice.scan_length) {
    return gpu::test_each_cut(cuts, slice, bits);
  }
  const Flag* lowest = cuts.flags + items.cut_before(items.reversed ? warp_size - 1 : 0);
  const auto skew = static_cast<int>(address_of(lowest) % vector_bytes);
  const int words = detail::ceil_div(static_cast<int>(items.count), warp_size);
  const auto word = [&](int i) { return i * warp_size + lane_id(); };
  copy_in_batches<2>(
      detail::ceil_div(words, warp_size),
      [&](int i) {
        const int distance = detail::least(word(i), words - 1) * (items.reversed ? -warp_size : warp_size);
        return *reinterpret_cast<const window*>(lowest + (distance - skew));
      },
      [&](int i, const window& flags) {
        const unsigned low = nonzero_bytes(flags.vector[0]) | nonzero_bytes(flags.vector[1]) << vector_bytes;
        const unsigned heads = __funnelshift_r(low, nonzero_bytes(flags.vector[2]), skew);
        if (word(i) < words) bits[word(i)] = items.reversed ? __brev(heads) : heads;
      });
}

/// Where rows start among the next million items: arithmetic alone.
class row_heads {
 public:
  /// Counts from the `k`th of `items`.
  __device__ row_heads(detail::row_cuts rows, const detail::stretch& items, index_t k)
      : first_(static_cast<int>(detail::least(rows.distance_to_cut(items, k), beyond))),
        length_(static_cast<int>(detail::least(rows.length, beyond))) {
    for (int period = length_; period < warp_size; period *= 2) pattern_ |= pattern_ << period;
  }

  __device__ int first() const { return first_; }

  /// A bit for each of the 32 items from the `k`th on.
  __device__ unsigned from(int k) const {
    const int distance = k <= first_ ? first_ - k : length_ - 1 - (k - first_ - 1) % length_;
    return distance < warp_size ? pattern_ << distance : 0;
  }

 private:
  static constexpr index_t beyond = 1 << 20;  // any longer row acts like one of this length
  int first_;
  int length_;
  unsigned pattern_ = 1;
};

__device__ inline void mark_heads(detail::row_cuts rows, const slice_context& slice, unsigned* bits) {
  const row_heads heads(rows, slice.items, 0);
  for (int word = lane_id(); word * warp_size < slice.items.count; word += warp_size) {
    bits[word] = heads.from(word * warp_size);
  }
}

/// The warp narrows down, 32 ways at a time, where the first offset from `low` on that reaches `position` lies.
/// Returns an index at most `tolerance` before it.
template <class Offsets>
__device__ index_t find_offset(const detail::offset_cuts<Offsets>& offsets, index_t low, index_t position,
                               index_t tolerance) {
  for (index_t high = offsets.count; high - low > tolerance;) {
    const index_t step = detail::ceil_div<index_t>(high - low, warp_size);
    const index_t probe = low + (lane_id() + 1) * step - 1;
    const int below = __popc(__ballot_sync(all_lanes, probe < high && offsets[probe] < position));
    low += below * step;
    high = detail::least(high, low + step - 1);
  }
  return low;
}

/// Offsets: search for the slice's first, then scatter. Whatever the offsets hold, every index stays in bounds and
/// every round raises `floor`, so the work is bounded by the slice's length.
template <class Offsets>
__device__ void mark_heads(const detail::offset_cuts<Offsets>& offsets, const slice_context& slice, unsigned* bits) {
  constexpr int batch = 8;
  constexpr int round = batch * warp_size;
  const detail::stretch& items = slice.items;
  const auto count = static_cast<int>(items.count);
  for (int word = lane_id(); word * warp_size < count; word += warp_size) bits[word] = 0;
  __syncwarp();

  const index_t lowest_cut = items.first + (items.reversed ? 1 : 0);
  index_t next = find_offset(offsets, 0, lowest_cut, round / 2);

  if constexpr (cuda::std::is_pointer_v<Offsets>) {
    // Fetch what later rounds are likely to need while the first one waits.
    const float density = static_cast<float>(offsets.count) / static_cast<float>(slice.scan_length);
    const int likely = static_cast<int>(fminf(density, 2) * static_cast<float>(count));
    const auto address = [&](index_t i) {
      return address_of(offsets.offsets + detail::least(next + i, offsets.count));
    };
    prefetch({address(round), address(likely + round / 2)});
  }

  for (int floor = -1; next < offsets.count;) {
    const auto last_index = static_cast<int>(detail::least<index_t>(offsets.count - next, round)) - 1;
    const detail::offset_cuts<Offsets> rest{offsets.offsets + next, 0};
    // A lane takes a few adjacent offsets, so that fewer lanes meet at one word of `bits`.
    constexpr int adjacent = 4;
    const auto index = [](int i) { return (i / adjacent * warp_size + lane_id()) * adjacent + i % adjacent; };
    index_t cuts[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) cuts[i] = rest[detail::least(index(i), last_index)];
#pragma unroll
    for (const index_t cut : cuts) {
      const std::uint64_t distance = static_cast<std::uint64_t>(cut) - static_cast<std::uint64_t>(lowest_cut);
      const auto k = static_cast<unsigned>(items.reversed ? count - 1 - distance : distance);
      if (distance < static_cast<unsigned>(count)) atomicOr(&bits[k / warp_size], 1U << k % warp_size);
    }
    // From `lowest_cut`, and no further out than just outside the slice.
    const auto own_last =
        static_cast<int>(detail::clamp(cuts[batch - 1], lowest_cut - 1, lowest_cut + count) - lowest_cut);
    const int last = __shfl_sync(all_lanes, own_last, warp_size - 1);
    if (last == count || last < floor) return;
    next += round;
    // A round with no progress is a run of empty segments: search past it.
    if (last == floor) next = find_offset(offsets, next, lowest_cut + last + 1, 0);
    floor = last == floor ? last + 1 : last;
  }
}

}  // namespace lookback::gpu
