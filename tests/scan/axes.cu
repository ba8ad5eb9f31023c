// Scans along an axis of a row-major array.
#include <cuda_bf16.h>

#include <cstdint>

#include "support/back_ends.cuh"
#include "support/errors.hpp"
#include "support/exact_allocation.hpp"
#include "support/random_shapes.hpp"

using namespace support;
using lookback::segments::axis;

TEMPLATE_TEST_CASE("Rows and columns of a small array", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<unsigned> in(policy, {0, 1, 2, 3, 4, 5});
  const buffer<unsigned> out(policy, 6);
  lookback::segmented_inclusive_scan(policy.reversed(), in, out, axis(2, 3, 1));
  CHECK(out.holds({3, 3, 2, 12, 9, 5}));
  lookback::segmented_inclusive_scan(policy, in, out, axis(1, 2, 3));
  CHECK(out.holds({0, 1, 2, 3, 5, 7}));
  lookback::segmented_exclusive_scan(policy, in, out, axis(1, 3, 2));
  CHECK(out.holds({0, 0, 0, 1, 2, 4}));
}

TEMPLATE_TEST_CASE("Random axes", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (unsigned trial = 0; trial < 80; ++trial) {
    const along_axis shape = random_shapes(trial).axis(trial % 2 == 0 ? 3000 : 200'000);
    CAPTURE(trial, shape.outer, shape.length, shape.inner);
    check_shape<float>(policy, shape, std::plus<>{});
    check_shape<affine8>(policy, shape, compose{});
    check_shape<std::uint8_t>(policy, shape, std::plus<>{});
    if (shape.size < 100'000) check_shape<affine<std::uint64_t, 5>>(policy, shape, compose{});
  }
}

TEMPLATE_TEST_CASE("Rows and columns on either side of an edge", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (const index_t edge : {2, 8, 32, 64, 128, 256, 1024, 16'384}) {
    for (const index_t extent : {edge - 1, edge, edge + 1}) {
      CAPTURE(extent);
      const index_t rest = 50'000 / extent;
      check_shape<unsigned>(policy, along_axis(rest, extent, 1), std::plus<>{});
      check_shape<unsigned>(policy, along_axis(1, rest, extent), std::plus<>{});
      check_shape<std::uint8_t>(policy, along_axis(1, 4 * rest, extent), std::plus<>{});
      check_shape<unsigned>(policy, along_axis(rest / 3, extent, 3), std::plus<>{});
    }
  }
}

TEMPLATE_TEST_CASE("Long rows, long narrow columns and wide ones", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (const along_axis& shape : {along_axis(2, (1 << 20) + 3, 1), along_axis(1, 1'600'001, 2),
                                  along_axis(1, 3, 1 << 20), along_axis(1, 50'001, 64), along_axis(3, 1001, 517)}) {
    CAPTURE(shape.outer, shape.length, shape.inner);
    check_shape<affine8>(policy, shape, compose{});
  }
}

TEST_CASE("Columns whose segments span from less than one band to many", "[gpu]") {
  for (index_t length = 2; length < 2000; length += 1 + length / 8) {
    for (const index_t width : {40, 131}) {
      CAPTURE(length, width);
      check_shape<affine8>(on_gpu::policy(), along_axis(2 + 1000 / length, length, width), compose{});
    }
  }
}

TEST_CASE("Columns stay inside an exact allocation", "[gpu][sanitize]") {
  require_gpu();
  for (const along_axis& shape : {along_axis(1, 41, 131), along_axis(1, 1001, 3), along_axis(1, 3, 777)}) {
    CAPTURE(shape.length, shape.inner);
    const auto items = random_items<unsigned>(shape.size);
    const exact_allocation values(items);
    lookback::segmented_inclusive_scan(values.begin(), values.end(), values.begin(), shape.segments());
    CHECK(values.holds(shape.reference(items, {}, std::plus<>{}, 0U)));
  }
}

TEST_CASE("Columns are right across every level of their tree", "[gpu]") {
  for (const along_axis& shape : {along_axis(1, 7'000'001, 2), along_axis(1, 120'001, 131)}) {
    CAPTURE(shape.length, shape.inner);
    check_shape<unsigned>(on_gpu::policy(), shape, std::plus<>{});
  }
}

TEMPLATE_TEST_CASE("Rows and columns of 256-byte items", "", on_cpu, on_gpu) {
  for (const along_axis& shape : {along_axis(7, 301, 1), along_axis(2, 3001, 3), along_axis(2, 5, 77)}) {
    check_shape<affine<std::uint32_t, 64>>(TestType::policy(), shape, compose{});
  }
}

TEMPLATE_TEST_CASE("Columns of bf16 accumulate in 32 bits", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<__nv_bfloat16> values(policy, std::vector<__nv_bfloat16>(4096 * 2, 1.0F));
  lookback::segmented_inclusive_scan(policy, values, values, axis(1, 4096, 2));
  const auto sums = serial_axis_scan(std::vector<float>(4096 * 2, 1), 4096, 2, {}, std::plus<>{}, 0.0F);
  CHECK(values.holds(std::vector<__nv_bfloat16>(sums.begin(), sums.end())));
  CHECK(static_cast<float>(values.at(4095 * 2)) == 4096);
}

TEMPLATE_TEST_CASE("An array with an extent of zero has nothing to scan", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<unsigned> none(policy, 0);
  for (const auto shape : {axis(0, 4, 5), axis(3, 0, 5), axis(3, 4, 0), axis(3, 0, 1), axis(PTRDIFF_MAX, 2, 0)}) {
    CHECK(lookback::segmented_exclusive_scan(policy, none, none, shape) == none.begin());
  }
  CHECK(none.is_untouched());
}

TEMPLATE_TEST_CASE("A bad shape is refused", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<unsigned> values(policy, 12);
  const buffer<unsigned> extra(policy, 1);
  const auto scan = [&](const auto& with, auto shape) {
    lookback::segmented_inclusive_scan(with, values, values, shape);
  };
  using lookback::error;

  CHECK_THROWS_MATCHES(scan(policy, axis(2, 3, 3)), error, naming("18 items, but the input has 12"));
  CHECK_THROWS_MATCHES(scan(policy, axis(2, 3, 1)), error, naming("6 items, but the input has 12"));
  CHECK_THROWS_MATCHES(scan(policy, axis(-2, -6, 1)), error, naming("negative"));
  // The product is 12 modulo 2^64.
  CHECK_THROWS_MATCHES(scan(policy, axis((index_t{1} << 62) + 3, 2, 2)), error, naming("overflows"));
  CHECK_THROWS_MATCHES(scan(policy.total_to(extra.begin()), axis(1, 6, 2)), error, naming("total_to"));
  CHECK_THROWS_MATCHES(scan(policy.length_from(extra.begin()), axis(2, 6, 1)), error, naming("length_from"));
  CHECK(values.is_untouched());
  CHECK(extra.is_untouched());
}
