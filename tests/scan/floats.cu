// Floating-point scans repeat, never step down, and stay accurate.
#include <algorithm>
#include <cmath>

#include "support/back_ends.cuh"
#include "support/guarantees.hpp"

using namespace support;

namespace {

/// The library cannot tell that this is a sum.
struct users_sum {
  template <class T>
  __host__ __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("A sum of non-negative items never decreases", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (const index_t n : {1, 33, 1025, 13'313, 16'385, 170'001, 1 << 22}) {
    check_sum_is_monotonic(policy, whole{n}, weights<float>(n));
  }
  for (const index_t n : {1025, 600'001}) check_sum_is_monotonic(policy, whole{n}, weights<double>(n));
}

TEMPLATE_TEST_CASE("A sum does not move across zeros", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  std::vector<float> items(7'000'000);
  std::fill_n(items.begin(), 5'000'000, 2e-7F);
  const buffer<float> values(policy, items);
  lookback::inclusive_scan(policy, values, values);
  const auto sums = values.read();
  CHECK(std::count(sums.begin() + 5'000'000, sums.end(), sums[4'999'999]) == 2'000'000);
  CHECK(std::abs(sums.back() - 1) < 1e-5);
}

TEMPLATE_TEST_CASE("Exclusive outputs repeat inclusive ones for a user's operator too", "", on_cpu, on_gpu) {
  for (const index_t n : {1025, 16'385, 600'001}) {
    check_neighbours(TestType::policy(), whole{n}, weights<float>(n), users_sum{}, 0.0F,
                     [](float /*item*/, float sum, float /*previous*/) { return sum >= 0; });
  }
}

TEMPLATE_TEST_CASE("The guarantees hold where the output is wider than the input", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (const index_t n : {321, 6657, 3'000'001}) {
    check_sum_is_monotonic(policy, whole{n}, weights<float>(n), 0.0);
    check_sum_is_monotonic(policy, along_axis(n / 301, 301, 1), weights<float>(n / 301 * 301), 0.0);
    check_neighbours(
        policy, whole{n}, weights<float>(n), users_sum{}, 0.0,
        [](float item, double sum, double previous) { return std::abs(previous + item - sum) <= 1e-13 * sum; });
  }
}

TEMPLATE_TEST_CASE("The total has the bits of the last inclusive output", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const buffer<float> total(policy, 1);
  const auto check_total = [&](auto op) {
    for (const index_t n : {1, 1000, 16'384, 70'001, 600'001}) {
      const buffer<float> in(policy, uniform_items<float>(n));
      const buffer<float> out(policy, n);
      for (const mode how : all_modes) {
        CAPTURE(n, how);
        lookback::inclusive_scan(policy.reversed(how.reversed), in, out, op);
        const float last = out.at(how.reversed ? 0 : n - 1);
        scan_as(how, policy.total_to(total.begin()), in.begin(), in.end(), out.begin(), op, 0.0F);
        CHECK(total.holds({last}));
      }
    }
  };
  check_total(std::plus<>{});
  check_total(users_sum{});
}

TEMPLATE_TEST_CASE("The bits repeat for every operator", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  const whole shape{1'000'003};
  const auto items = uniform_items<float>(shape.size);
  check_bits_repeat(policy, shape, items, std::plus<>{});
  check_bits_repeat(policy, shape, items, users_sum{});
  check_bits_repeat(policy, shape, items, lookback::log_sum_exp{});
  check_bits_repeat(policy, shape, uniform_items<double>(shape.size), std::plus<>{});
}

TEMPLATE_TEST_CASE("A sum of negative zeros keeps its sign", "", on_cpu, on_gpu) {
  const auto policy = TestType::policy();
  for (const index_t n : {3, 1025, 600'001}) {
    CAPTURE(n);
    std::vector<float> items(n, -0.0F);
    items.back() = 1;
    const buffer<float> values(policy, items);
    lookback::inclusive_scan(policy, values, values);
    CHECK(values.holds(items));
  }
}
