// The guarantees that hold in a flat scan and inside every segment, checked for any of shapes.hpp.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "support/shapes.hpp"

namespace support {

/// Non-negative, over twelve decades. A quarter are zero.
template <class T>
std::vector<T> weights(index_t n) {
  return generate(n, 3, [](std::uint64_t bits) {
    return bits % 4 == 0 ? T{0} : static_cast<T>(std::exp(-27.7 * static_cast<double>(bits >> 11) * 0x1p-53));
  });
}

/// Each exclusive output has the bits of the inclusive one before it, and `also(item, inclusive, exclusive)` holds.
template <class In, class T, class Policy, class Shape, class Op, class Predicate>
void check_neighbours(const Policy& policy, const Shape& shape, const std::vector<In>& items, Op op, T identity,
                      Predicate also) {
  const buffer<In> in(policy, items);
  const buffer<T> out(policy, shape.size);
  for (const bool reversed : {false, true}) {
    CAPTURE(sizeof(T), shape.size, reversed);
    shape.scan({false, reversed}, policy, in, out, op, identity);
    const std::vector<T> inclusive = out.read();
    const std::vector<index_t> before = predecessors(shape, reversed);

    std::vector<T> shifted(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      shifted[i] = before[i] < 0 ? identity : inclusive[before[i]];
      if (!also(items[i], inclusive[i], shifted[i]))
        FAIL("output " << i << " is " << inclusive[i] << " after " << shifted[i]);
    }
    shape.scan({true, reversed}, policy, in, out, op, identity);
    REQUIRE(out.holds(shifted));
  }
}

/// A sum of non-negative items never decreases, and does not move across a zero.
template <class In, class Policy, class Shape, class T = In>
void check_sum_is_monotonic(const Policy& policy, const Shape& shape, const std::vector<In>& items, T zero = 0) {
  check_neighbours(policy, shape, items, std::plus<>{}, zero,
                   [](T item, T sum, T previous) { return item == 0 ? sum == previous : sum >= previous; });
}

/// The bits depend on neither the run, the alignment nor the number of CPU threads.
template <class T, class Policy, class Shape, class Op>
void check_bits_repeat(const Policy& policy, const Shape& shape, const std::vector<T>& items, Op op) {
  buffer<T> in(policy, shape.size, 4);
  buffer<T> out(policy, shape.size, 4);
  for (const mode how : {all_modes[0], all_modes[3]}) {
    std::vector<T> first;
    for (int run = 0; run < 5; ++run) {
      CAPTURE(sizeof(T), shape.size, how, run);
      in.reset(shape.size, run);
      in.write(items);
      out.reset(shape.size, run * 3 % 5);
      if constexpr (side(Policy{}).is_gpu) {
        shape.scan(how, policy, in, out, op, items[0]);
      } else {
        shape.scan(how, policy.threads(1 + 2 * run), in, out, op, items[0]);
      }
      if (run == 0) first = out.read();
      REQUIRE(out.holds(first));
    }
  }
}

/// The items of one segment from `first` up to `end`, counted in the order of the scan.
struct item_run {
  static constexpr int any_segment = -1;
  int segment;
  int first;
  int end;
};

/// Joins two runs, and reports any pair that is not real, adjacent and in order.
struct join_adjacent {
  int* fault;

  LOOKBACK_HOST_DEVICE item_run operator()(const item_run& left, const item_run& right) const {
    const bool one_segment = left.segment == right.segment || left.segment == item_run::any_segment;
    if (!one_segment || left.end != right.first || right.first >= right.end) *fault = 1;
    return {right.segment, left.first, right.end};
  }
};

template <class Policy, class Shape>
void check_operands(const Policy& policy, const Shape& shape) {
  const std::vector<int> ones(shape.size, 1);
  const item_run init{item_run::any_segment, 0, 0};
  for (const mode how : all_modes) {
    CAPTURE(shape.size, how);
    const auto ranks = shape.reference(ones, {true, how.reversed}, std::plus<>{}, 0);
    const auto segments =
        shape.reference(serial_sum(ones), {false, how.reversed}, [](int head, int /*later*/) { return head; }, 0);
    std::vector<item_run> items(shape.size);
    for (index_t i = 0; i < shape.size; ++i) items[i] = {segments[i], ranks[i], ranks[i] + 1};

    const buffer<item_run> values(policy, items);
    const buffer<int> fault(policy, 1);
    shape.scan(how, policy, values, values, join_adjacent{fault.begin()}, init);
    REQUIRE(fault.is_untouched());
    int unused = 0;
    REQUIRE(values.holds(shape.reference(items, how, join_adjacent{&unused}, init)));
  }
}

}  // namespace support
