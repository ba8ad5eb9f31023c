// Adjacent items that a thread reads or writes as one access.
#pragma once

#include <lookback/gpu/transfer.cuh>

namespace lookback::gpu {

constexpr __host__ __device__ std::size_t widest_access(std::size_t bytes) {
  return detail::least<std::size_t>(bytes & (~bytes + 1), vector_bytes);
}

template <class T, int Items>
struct alignas(detail::greatest(widest_access(Items * sizeof(T)), alignof(T))) pack {
  detail::box<T> item[Items];
};

/// The same words, with their items of `ItemBytes` last first if `turn`.
template <int ItemBytes, int Words>
__device__ pack<unsigned, Words> turned_words(const pack<unsigned, Words> words, bool turn) {
  const unsigned selector = turn ? (ItemBytes == 1 ? 0x4567 : 0x5476) : 0x3210;
  pack<unsigned, Words> result;
#pragma unroll
  for (int i = 0; i < Words; ++i)
    result.item[i] = __byte_perm(words.item[i].value, words.item[Words - 1 - i].value, selector);
  return result;
}

/// The same items, last first if `turn`.
template <class T, int Items>
__device__ pack<T, Items> turned(const pack<T, Items> items, bool turn) {
  pack<T, Items> result = items;
  if constexpr (sizeof(T) <= 2 && sizeof items % 4 == 0) {
    pack<unsigned, sizeof items / 4> words;
    memcpy(static_cast<void*>(&words), &items, sizeof items);
    words = turned_words<sizeof(T)>(words, turn);
    memcpy(static_cast<void*>(&result), &words, sizeof items);
  } else if constexpr (Items > 1) {
    if (!turn) return result;
#pragma unroll
    for (int i = 0; i < Items; ++i) result.item[i] = items.item[Items - 1 - i];
  }
  return result;
}

}  // namespace lookback::gpu
