// Flat scans at every length and alignment.
#include <cstdint>

#include "support/back_ends.cuh"
#include "support/exact_allocation.hpp"
#include "support/flat_scans.hpp"

using namespace support;

TEMPLATE_TEST_CASE("The shortest forms sum", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<unsigned> in(policy, {3, 1, 4, 1, 5});
  const buffer<unsigned> out(policy, 5);

  CHECK(lookback::inclusive_scan(policy, in.begin(), in.end(), out.begin()) == out.end());
  CHECK(out.holds({3, 4, 8, 9, 14}));
  CHECK(lookback::exclusive_scan(policy, in.begin(), in.end(), out.begin()) == out.end());
  CHECK(out.holds({0, 3, 4, 8, 9}));
  lookback::exclusive_scan(policy, in, out, 10);
  CHECK(out.holds({10, 13, 14, 18, 19}));
  lookback::inclusive_scan(policy, in, out, lookback::plus{}, 10);
  CHECK(out.holds({13, 14, 18, 19, 24}));
}

TEMPLATE_TEST_CASE("Flat scans are right at every edge and alignment", "", on_cpu, on_gpu) {
  check_flat_scans(TestType::policy());
}

TEST_CASE("Release and acquire give the same results", "[gpu]") {
  check_flat_scans(on_gpu::policy().with(lookback::release_acquire), 1 << 23);
}

TEST_CASE("The top level of the tree chains across many nodes", "[gpu]") {
  lookback::gpu::single_pass<> smallest_tiles;
  smallest_tiles.tune.packs_per_thread = 1;
  check_lengths<affine8>(on_gpu::policy().with(smallest_tiles), compose{}, {1 << 20, (3 << 19) + 1, 5'000'011});
}

TEST_CASE("Each kind of flat kernel runs on one tile and on several", "[gpu][sanitize]") {
  const auto policy = on_gpu::policy();
  check_lengths<std::uint32_t>(policy, std::plus<>{}, {1, 1001, 40'001});
  check_lengths<std::uint32_t>(policy.with(lookback::release_acquire), std::plus<>{}, {20'001});
  check_lengths<affine8>(policy.with(lookback::release_acquire), compose{}, {10'001});
  check_alignments<affine8>(policy, compose{}, 7001);
  check_lengths<std::uint8_t>(policy, std::plus<>{}, {17, 60'001, 60'006});
  check_lengths<affine<std::uint8_t, 3>>(policy, compose{}, {20'001, 20'002});
  check_lengths<affine<std::uint32_t, 64>>(policy, compose{}, {500});
}

TEST_CASE("A scan stays inside an exact allocation", "[gpu][sanitize]") {
  const auto policy = on_gpu::policy();
  const auto items = random_items<unsigned>(20'003);
  for (const mode how : all_modes) {
    const exact_allocation values(items);
    scan_as(how, policy, values.begin(), values.end(), values.begin(), std::plus<>{}, 7U);
    CHECK(values.holds(serial_scan(items, how, std::plus<>{}, 7U)));
  }
}
