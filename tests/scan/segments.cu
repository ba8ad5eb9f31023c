// Keys, flags and offsets cut the same items into the same segments.
#include <cstdint>

#include "support/back_ends.cuh"
#include "support/errors.hpp"
#include "support/exact_allocation.hpp"
#include "support/random_shapes.hpp"

using namespace support;

namespace {

template <class T, class Policy, class Op>
void check_each_way_to_cut(const Policy& policy, const std::vector<index_t>& offsets, Op op) {
  check_shape<T>(policy, keyed(policy, offsets), op);
  check_shape<T>(policy, flagged(policy, offsets), op);
  check_shape<T>(policy, listed<int>(policy, offsets), op);
}

}  // namespace

TEMPLATE_TEST_CASE("The shortest segmented forms sum", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<unsigned> in(policy, {1, 2, 3, 4, 5});
  const buffer<unsigned> out(policy, 5);
  const buffer<int> offsets(policy, {0, 2, 2, 5});
  const buffer<std::uint8_t> flags(policy, {1, 0, 0, 1, 0});
  const auto by_offsets = lookback::segments::offsets(offsets.begin(), offsets.end());
  const auto by_flags = lookback::segments::flags(flags.begin());

  CHECK(lookback::segmented_inclusive_scan(policy, in.begin(), in.end(), out.begin(), by_offsets) == out.end());
  CHECK(out.holds({1, 3, 3, 7, 12}));
  lookback::segmented_inclusive_scan(policy, in.begin(), in.end(), out.begin(), by_flags);
  CHECK(out.holds({1, 3, 6, 4, 9}));
  lookback::segmented_exclusive_scan(policy, in.begin(), in.end(), out.begin(), by_flags);
  CHECK(out.holds({0, 1, 3, 0, 4}));
  lookback::segmented_inclusive_scan(policy, in, out, by_flags, std::plus<>{}, 10U);
  CHECK(out.holds({11, 13, 16, 14, 19}));
}

TEMPLATE_TEST_CASE("Random segments", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (unsigned trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    random_shapes random(trial);
    const auto offsets = random.offsets(random.size_up_to(300'000) + trial % 2 * 20'000);
    check_each_way_to_cut<unsigned>(policy, offsets, std::plus<>{});
    check_each_way_to_cut<affine8>(policy, offsets, compose{});
    check_shape<unsigned>(policy, listed<std::uint64_t>(policy, offsets), std::plus<>{});
    check_shape<std::uint8_t>(policy, flagged(policy, offsets), std::plus<>{});
    check_shape<affine<std::uint64_t, 5>>(policy, flagged(policy, random.offsets(random.size_up_to(50'000))),
                                          compose{});
  }
}

TEMPLATE_TEST_CASE("Keys and flags of other widths than the values", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (unsigned trial = 0; trial < 8; ++trial) {
    CAPTURE(trial);
    const auto offsets = random_shapes(trial).offsets(100'000 + trial);
    check_shape<unsigned>(policy, keyed_by<std::uint8_t>(policy, offsets), std::plus<>{});
    check_shape<unsigned>(policy, keyed_by<std::uint64_t>(policy, offsets), std::plus<>{});
    check_shape<std::uint8_t>(policy, keyed(policy, offsets), std::plus<>{});
    check_shape<unsigned>(policy, flagged_by<int>(policy, offsets), std::plus<>{});
  }
}

TEST_CASE("Byte flags of any value and alignment, to the end of their allocation", "[gpu][sanitize]") {
  const auto policy = on_gpu::policy();
  for (index_t skew = 0; skew < 16; ++skew) {
    const index_t n = 6 * 1024 + 5 * skew;
    const auto items = random_items<unsigned>(n);
    auto marks = random_items<std::uint8_t>(skew + n);
    std::vector<index_t> bounds{0};
    for (index_t i = 1; i < n; ++i) {
      if (items[i] % 4 != 0) marks[skew + i] = 0;
      if (marks[skew + i] != 0) bounds.push_back(i);
    }
    bounds.push_back(n);

    const exact_allocation flags(marks);
    for (const bool reversed : {false, true}) {
      CAPTURE(skew, reversed);
      const buffer<unsigned> values(policy, items);
      lookback::segmented_inclusive_scan(policy.reversed(reversed), values, values,
                                         lookback::segments::flags(flags.begin() + skew));
      CHECK(values.holds(serial_scan(items, bounds, {false, reversed}, std::plus<>{}, 0U)));
    }
  }
}

TEMPLATE_TEST_CASE("A cut on either side of every edge", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const auto edges = edge_lengths(1 << 17);
  for (std::size_t side_of_edge = 0; side_of_edge < 3; ++side_of_edge) {
    CAPTURE(side_of_edge);
    std::vector<index_t> offsets{0};
    for (std::size_t i = side_of_edge; i < edges.size(); i += 3) offsets.push_back(edges[i]);
    check_each_way_to_cut<affine8>(policy, offsets, compose{});
  }
}

TEMPLATE_TEST_CASE("No items, and segments that span levels of the tree", "", on_cpu, on_gpu) {
  check_each_way_to_cut<affine8>(TestType::policy(), {0}, compose{});
  check_each_way_to_cut<affine8>(TestType::policy(), {0, 3, 700'001, 1'500'000}, compose{});
}

TEMPLATE_TEST_CASE("Segments take a length, an initial value and a total in memory", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  constexpr index_t n = 150'001;
  const auto items = random_items<unsigned>(200'000);
  const flagged shape(policy, {0, 7, 90'000, 180'000, 200'000});
  const buffer<unsigned> in(policy, items);
  const buffer<unsigned> out(policy, in.size());
  const buffer<unsigned> init(policy, {9});
  const buffer<unsigned> total(policy, 1);
  const buffer<index_t> length(policy, {n});

  lookback::segmented_exclusive_scan(policy.length_from(length.begin()).total_to(total.begin()), in, out,
                                     shape.segments(), lookback::value_at(init.begin()));
  const auto expected = shape.reference(items, {true}, std::plus<>{}, 9U);
  CHECK(out.holds(expected.data(), n));
  CHECK(total.holds({expected[n]}));
}

TEMPLATE_TEST_CASE("Bad flags are refused", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<std::uint8_t> values(policy, 4);
  const buffer<std::uint8_t> three(policy, {1, 0, 0});
  const auto scan = [&](const auto& flags) {
    lookback::segmented_inclusive_scan(policy, values, values, lookback::segments::flags(flags));
  };
  CHECK_THROWS_MATCHES(scan(three), lookback::error, naming("flags: 3 of 4"));
  CHECK_THROWS_MATCHES(scan(values), lookback::error, naming("overlap"));
  CHECK_THROWS_MATCHES(scan(static_cast<std::uint8_t*>(nullptr)), lookback::error, naming("null"));
  CHECK(values.is_untouched());
}

TEST_CASE("Each kind of segmented kernel runs on several tiles", "[gpu][sanitize]") {
  const auto policy = on_gpu::policy();
  const std::vector<index_t> offsets{0, 0, 1, 33, 1024, 1024, 9000, 15'001};
  check_each_way_to_cut<unsigned>(policy, offsets, std::plus<>{});
  check_shape<float>(policy, flagged(policy, offsets), std::plus<>{});
  check_shape<affine8>(policy, along_axis(7, 1001, 1), compose{});
  check_shape<float>(policy, along_axis(2, 1501, 3), std::plus<>{});
  check_shape<affine8>(policy, along_axis(1, 101, 70), compose{});
  check_shape<unsigned>(policy, along_axis(2, 5, 300), std::plus<>{});
}

TEST_CASE("Every segmented call is one kernel launch", "[gpu]") {
  require_gpu();
  const stream queue;
  const auto policy = lookback::device.on(queue);
  const std::vector<index_t> offsets{0, 1000, 1'000'000};
  const buffer<unsigned> values(policy, offsets.back());
  const auto nodes = [&](const auto& shape) {
    return graph(queue, [&] { shape.scan({}, policy, values, values, std::plus<>{}, 0U); }).nodes();
  };
  CHECK(nodes(keyed(policy, offsets)) == 1);
  CHECK(nodes(flagged(policy, offsets)) == 1);
  CHECK(nodes(listed<int>(policy, offsets)) == 1);
  CHECK(nodes(along_axis(1000, 1000, 1)) == 1);
  CHECK(nodes(along_axis(1, 100'000, 10)) == 1);
}
