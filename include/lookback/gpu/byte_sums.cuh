// Sums of bytes, a word at a time. Taken one by one, bytes keep the integer units busier than the memory.
#pragma once

#include <lookback/gpu/pack.cuh>

namespace lookback::gpu {

/// Whether a pack of `Items` items is whole words of a flat sum in which every type is the same one-byte integer.
template <class Job, int Items, class T = typename Job::accumulator>
inline constexpr bool sums_bytes =
    sizeof(T) == 1 && Items % 4 == 0 && detail::is_integer<T> && !Job::segmented &&
    cuda::std::is_same_v<typename Job::operation, plus> && cuda::std::is_same_v<typename Job::result, T> &&
    cuda::std::is_same_v<detail::item_t<typename Job::input>, T>;

/// `sum` plus the first `count` bytes of a word, as a dot product.
__device__ inline unsigned add_bytes(unsigned sum, unsigned word, int count = 4) {
  return __dp4a(word, __funnelshift_lc(0x01010101U, 0, 8 * count), sum);
}

/// Words must come straight from memory: copied as bytes, they are taken apart and put together again.
template <class T, int Items>
__device__ pack<unsigned, Items / 4> as_words(const pack<T, Items>& staged) {
  return reinterpret_cast<const pack<unsigned, Items / 4>&>(staged);
}

template <class T, int Items>
__device__ T reduce_bytes(T start, const pack<T, Items>& staged) {
  unsigned sum = static_cast<unsigned char>(start);
  for (const auto& word : as_words(staged).item) sum = add_bytes(sum, word.value);
  return static_cast<T>(sum);
}

/// Returns the outputs, as words, and advances `running` past the pack.
template <class T, int Items>
__device__ auto scan_bytes(T& running, const pack<T, Items>& staged, bool turn, bool exclusive) {
  auto words = turned_words<1>(as_words(staged), turn);
  unsigned sum = static_cast<unsigned char>(running);
  for (auto& word : words.item) {
    const auto output = [&](int byte) { return add_bytes(sum, word.value, exclusive ? byte : byte + 1); };
    const unsigned low = __byte_perm(output(0), output(1), 0x40);
    const unsigned high = __byte_perm(output(2), output(3), 0x40);
    sum = add_bytes(sum, word.value);
    word = __byte_perm(low, high, 0x5410);
  }
  running = static_cast<T>(sum);
  return turned_words<1>(words, turn);
}

}  // namespace lookback::gpu
