// The accumulator holds the input, the initial value, the output and the total.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <limits>

#include "support/back_ends.cuh"
#include "support/errors.hpp"
#include "support/flat_scans.hpp"

using namespace support;

namespace {

template <class To, class From>
std::vector<To> converted(const std::vector<From>& items) {
  return std::vector<To>(items.begin(), items.end());
}

/// Sums in all four modes, between misaligned arrays, and compares with a serial sum in `Acc`.
template <class In, class Acc, class Out, class Policy, class Item>
void check_mixed_sum(const Policy& policy, const std::vector<Item>& items, index_t out_skew = 3) {
  const buffer<In> in(policy, converted<In>(items), 1);
  buffer<Out> out(policy, in.size(), out_skew);
  for (const index_t n : {index_t{1}, index_t{4095}, index_t{16'385}, in.size()}) {
    const auto wide = converted<Acc>(std::vector(items.begin(), items.begin() + n));
    for (const mode how : all_modes) {
      CAPTURE(sizeof(In), sizeof(Out), n, how);
      out.reset(n, out_skew);
      scan_as(how, policy, in.begin(), in.begin() + n, out.begin(), std::plus<>{}, 0);
      REQUIRE(out.holds(converted<Out>(serial_scan(wide, how, std::plus<>{}, Acc{0}))));
    }
  }
}

}  // namespace

TEST_CASE("Warps that share the output slices do not disturb each other", "[gpu][sanitize]") {
  const auto bytes = random_items<std::uint8_t>(100'001);
  for (const int packs : {9, 17, 19, 25}) {  // one turn, two and four; steps, with a short last one and without
    CAPTURE(packs);
    const auto policy = on_gpu::policy().with(lookback::gpu::default_algorithm{{lookback::gpu::tuning{packs}}});
    for (const index_t skew : {0, 3}) check_mixed_sum<std::uint8_t, int, int>(policy, bytes, skew);
    if (packs <= 19) check_mixed_sum<int, std::int64_t, std::int64_t>(policy, random_items<int>(40'001), packs % 3);
  }
}

TEST_CASE("A widening sum is right where it outgrows the cache", "[gpu]") {
  auto bytes = random_items<std::uint8_t>(15'000'001);
  for (std::uint8_t& byte : bytes) byte /= 2;  // so that the sum fits an int
  check_mixed_sum<std::uint8_t, int, int>(on_gpu::policy(), bytes, 0);
}

TEMPLATE_TEST_CASE("The output widens the accumulator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<int> ints(policy, 3);
  lookback::exclusive_scan(policy, buffer<std::int8_t>(policy, {100, 28, 1}), ints);
  CHECK(ints.holds({0, 100, 128}));

  buffer<std::int64_t> longs(policy, 2);
  lookback::inclusive_scan(policy, buffer<int>(policy, {2'147'483'647, 1}), longs);
  CHECK(longs.holds({2'147'483'647, 2'147'483'648}));

  longs.reset(2, 1);
  lookback::inclusive_scan(policy, buffer<int>(policy, {3, 4}), longs);
  CHECK(longs.holds({3, 7}));

  longs.reset(3);
  lookback::counts_to_offsets(policy, buffer<int>(policy, {2'147'483'647, 2}), longs);
  CHECK(longs.holds({0, 2'147'483'647, 2'147'483'649}));

  longs.reset(6);
  lookback::exclusive_scan(policy, buffer<bool>(policy, {false, true, false, true, false, true}), longs);
  CHECK(longs.holds({0, 0, 1, 1, 2, 2}));

  check_mixed_sum<std::int8_t, int, int>(policy, random_items<std::int8_t>(200'003));
  check_mixed_sum<int, std::int64_t, std::int64_t>(policy, random_items<int>(200'003));
}

TEMPLATE_TEST_CASE("A narrow output or initial value does not narrow the accumulator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  constexpr std::int64_t big = std::int64_t{1} << 40;
  const buffer<std::int64_t> values(policy, {big, 1, 0});
  lookback::exclusive_scan(policy, values, values, 0);
  CHECK(values.holds({0, big, big + 1}));

  // Summed as floats, these would drop every small item.
  check_mixed_sum<double, double, float>(policy, generate(200'003, 1, [](std::uint64_t bits) {
                                           return bits % 1000 == 0 ? 0x1p30 : static_cast<double>(bits % 7);
                                         }));
}

TEMPLATE_TEST_CASE("The initial value widens the accumulator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<float> values(policy, {1, 1, 1, 1});
  lookback::inclusive_scan(policy, values, values, std::plus<>{}, 16'777'216.0);
  CHECK(values.holds({16'777'216, 16'777'218, 16'777'220, 16'777'220}));
}

TEMPLATE_TEST_CASE("The total widens the accumulator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<int> values(policy, {1 << 30, 1 << 30, 1 << 30});
  const buffer<std::int64_t> total(policy, 1);
  lookback::inclusive_scan(policy.total_to(total.begin()), values, values);
  CHECK(total.holds({3'221'225'472}));
}

TEMPLATE_TEST_CASE("The caller can name the accumulator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<float> values(policy, {16'777'216, 1, 1, 1, 1});
  lookback::inclusive_scan(policy.template accumulate_in<double>(), values, values);
  CHECK(values.holds({16'777'216, 16'777'216, 16'777'218, 16'777'220, 16'777'220}));

  const buffer<int> ints(policy, {200, 100, 1});
  lookback::inclusive_scan(policy.template accumulate_in<std::uint8_t>(), ints, ints);
  CHECK(ints.holds({200, 44, 45}));
}

TEMPLATE_TEST_CASE("16-bit floats accumulate in 32 bits and round once", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<__half> halves(policy, converted<__half>(std::vector<float>{2048, 1, 1, 1, 1}));
  lookback::inclusive_scan(policy, halves, halves);
  CHECK(halves.holds(converted<__half>(std::vector<float>{2048, 2048, 2050, 2052, 2052})));

  const auto eighths = generate(200'003, 1, [](std::uint64_t bits) { return static_cast<float>(bits % 4) / 8; });
  check_mixed_sum<__half, float, __half>(policy, eighths);
  check_mixed_sum<__nv_bfloat16, float, __nv_bfloat16>(policy, eighths);
}

TEMPLATE_TEST_CASE("Signed sums wrap", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const auto bits = random_items<std::uint64_t>(100'003);
  const buffer<std::int64_t> values(policy, converted<std::int64_t>(bits));
  lookback::inclusive_scan(policy, values, values);
  CHECK(values.holds(converted<std::int64_t>(serial_sum(bits))));
}

// Undefined behaviour is not a constant expression.
static_assert(lookback::plus{}(std::numeric_limits<int>::max(), 1) == std::numeric_limits<int>::min());
static_assert(lookback::multiplies{}(1 << 30, 4) == 0);
static_assert(lookback::multiplies{}(std::uint16_t{65'535}, std::uint16_t{65'535}) == 1);

TEMPLATE_TEST_CASE("A wider output over its own input is refused", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<std::int64_t> out(policy, 4);
  const auto* in = reinterpret_cast<const int*>(out.begin());
  CHECK_THROWS_MATCHES(lookback::inclusive_scan(policy, in, in + 4, out.begin()), lookback::error, naming("overlap"));
  CHECK(out.is_untouched());
}
