// The flat scan's guarantees hold inside each segment.
#include <cmath>
#include <limits>

#include "support/back_ends.cuh"
#include "support/guarantees.hpp"
#include "support/random_shapes.hpp"

using namespace support;

namespace {

/// Calls `check(shape)` for each kind of segments, with short ones and ones that span many tiles.
template <class Check>
void for_each_kind_of_shape(side where, Check check) {
  auto offsets = random_shapes(0).offsets(100'000);
  offsets.push_back(400'001);
  check(keyed(where, offsets));
  check(flagged(where, offsets));
  check(listed<int>(where, offsets));
  for (const along_axis& shape : {along_axis(3001, 37, 1), along_axis(3, 100'001, 1), along_axis(2, 70'001, 3),
                                  along_axis(3, 701, 130), along_axis(9, 61, 130), along_axis(50, 9, 301)}) {
    CAPTURE(shape.outer, shape.length, shape.inner);
    check(shape);
  }
}

}  // namespace

TEMPLATE_TEST_CASE("A sum never decreases inside a segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy,
                         [&](const auto& shape) { check_sum_is_monotonic(policy, shape, weights<float>(shape.size)); });
}

TEMPLATE_TEST_CASE("The bits repeat inside a segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy, [&](const auto& shape) {
    check_bits_repeat(policy, shape, uniform_items<float>(shape.size), std::plus<>{});
  });
}

TEMPLATE_TEST_CASE("The operator sees only adjacent items of one segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy, [&](const auto& shape) { check_operands(policy, shape); });
}

TEMPLATE_TEST_CASE("The output widens the accumulator inside a segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy, [&](const auto& shape) {
    const auto items = random_items<std::int8_t>(shape.size);
    const buffer<std::int8_t> in(policy, items, 1);
    const buffer<int> out(policy, shape.size, 1);
    for (const mode how : all_modes) {
      CAPTURE(how);
      shape.scan(how, policy, in, out, std::plus<>{}, 0);
      CHECK(out.holds(shape.reference(std::vector<int>(items.begin(), items.end()), how, std::plus<>{}, 0)));
    }
  });
}

TEMPLATE_TEST_CASE("Negative zeros keep their sign inside a segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy, [&](const auto& shape) {
    const std::vector<float> zeros(shape.size, -0.0F);
    const buffer<float> values(policy, zeros);
    shape.scan({}, policy, values, values, std::plus<>{}, 0.0F);
    CHECK(values.holds(zeros));
  });
}

TEMPLATE_TEST_CASE("A NaN never reaches the next segment", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for_each_kind_of_shape(policy, [&](const auto& shape) {
    const auto items = generate(shape.size, 1, [](std::uint64_t bits) {
      return bits % 20'000 == 0 ? std::numeric_limits<float>::quiet_NaN() : 1.0F;
    });
    const buffer<float> in(policy, items);
    const buffer<float> out(policy, shape.size);
    for (const mode how : all_modes) {
      CAPTURE(how);
      shape.scan(how, policy, in, out, std::plus<>{}, 0.0F);
      const auto expected = shape.reference(items, how, std::plus<>{}, 0.0F);
      CHECK(std::equal(expected.begin(), expected.end(), out.read().begin(),
                       [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
    }
  });
}

TEMPLATE_TEST_CASE("Doubles under one key do not drift from run to run", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const keyed shape(policy, {0, 250'000});
  const buffer<double> tenths(policy, std::vector<double>(shape.size, 0.1));
  const buffer<double> out(policy, shape.size);
  const buffer<unsigned> other_work(policy, TestType::is_gpu ? 1 << 26 : 0);
  lookback::inclusive_scan_by_key(policy, shape.keys, tenths, out);
  const auto first = out.read();

  for (int run = 0; run < 100; ++run) {
    if constexpr (TestType::is_gpu) {
      const stream busy;
      lookback::segmented_inclusive_scan(policy.on(busy), other_work, other_work,
                                         lookback::segments::axis(1 << 13, 1 << 13, 1));
    }
    lookback::inclusive_scan_by_key(policy, shape.keys, tenths, out);
    REQUIRE(out.holds(first));
  }
}
