// Segments as the back ends see them. A cut at position p separates item p - 1 from item p, in either direction.
#pragma once

#include <cuda/std/type_traits>

#include <lookback/detail/iterators.hpp>

namespace lookback::detail {

/// `count` adjacent items from position `first`, scanned upwards or downwards.
struct stretch {
  index_t first;
  index_t count;
  bool reversed;

  /// The position of the `k`th item in the order of the scan.
  LOOKBACK_HOST_DEVICE index_t position(index_t k) const { return reversed ? first + count - 1 - k : first + k; }

  /// The position of the cut that the scan crosses just before its `k`th item.
  LOOKBACK_HOST_DEVICE index_t cut_before(index_t k) const { return reversed ? first + count - k : first + k; }

  /// Up to `most` items, after `skipped` in the order of the scan. Empty past the end.
  LOOKBACK_HOST_DEVICE stretch part(index_t skipped, index_t most) const {
    const index_t taken = clamp<index_t>(count - skipped, 0, most);
    return {reversed ? first + count - skipped - taken : first + skipped, taken, reversed};
  }
};

struct no_cuts {};

template <class Keys, class Equal>
struct key_cuts {
  Keys keys;
  Equal equal;

  LOOKBACK_CALLS_EITHER_SIDE
  LOOKBACK_HOST_DEVICE bool cuts_at(index_t position) {
    return !equal(detail::read(keys, position - 1), detail::read(keys, position));
  }
};

template <class Flags>
struct flag_cuts {
  Flags flags;

  LOOKBACK_HOST_DEVICE bool cuts_at(index_t position) { return static_cast<bool>(detail::read(flags, position)); }
};

template <class Offsets>
struct offset_cuts {
  Offsets offsets;
  index_t count;

  LOOKBACK_HOST_DEVICE index_t operator[](index_t i) const { return static_cast<index_t>(detail::read(offsets, i)); }
};

struct row_cuts {
  index_t length;

  /// How many items the scan meets, from the `k`th of `items` on, before it crosses a cut.
  LOOKBACK_HOST_DEVICE index_t distance_to_cut(const stretch& items, index_t k) const {
    const index_t past_cut = items.cut_before(k) % length;
    return items.reversed || past_cut == 0 ? past_cut : length - past_cut;
  }
};

/// The items are rows of `width`. Each column is scanned on its own, and starts again at the same rows.
struct column_cuts {
  row_cuts down;  // in rows, not items
  index_t width;
};

template <class Cuts>
inline constexpr bool is_key_cuts = false;
template <class Keys, class Equal>
inline constexpr bool is_key_cuts<key_cuts<Keys, Equal>> = true;

template <class Cuts>
inline constexpr bool is_offset_cuts = false;
template <class Offsets>
inline constexpr bool is_offset_cuts<offset_cuts<Offsets>> = true;

}  // namespace lookback::detail
