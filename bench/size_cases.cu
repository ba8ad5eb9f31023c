// Sums from a thousand items up, in each way that a program calls them, and the variants over the same lengths.
#include <lookback/cub.cuh>
#include <lookback/variants/cascading_reduction.cuh>
#include <lookback/variants/domino.cuh>
#include <lookback/variants/textbook.cuh>

#include "data.cuh"
#include "ours.cuh"
#include "peers.cuh"

namespace bench {
namespace {

using sum = cuda::std::plus<>;

template <class T>
struct sum_of {
  const T* in;
  T* out;
  index_t n;

  explicit sum_of(index_t items)
      : in(random_array<T>(buffer::input, items)), out(device_array<T>(buffer::output, items)), n(items) {}

  template <class Policy>
  void operator()(const Policy& policy) const {
    lookback::inclusive_scan(policy, in, in + n, out);
  }

  [[nodiscard]] workload beside_cub(const settings& chosen) const {
    workload job = flat_workload(in, sizeof(T), out, n, sum{});
    add_lookback(job, chosen, *this);
    add_cub_inclusive(job, in, out, sum{});
    return job;
  }
};

template <class T>
void add_lengths(catalogue& all, const std::string& prefix, timing how, int first_power, int last_power) {
  std::vector<index_t> lengths;
  for (int power = first_power; power <= last_power; ++power) {
    // More of them where the tiles just fill the GPU, and the data just fills L2.
    if (power >= 22 && power <= 24) lengths.push_back((index_t{3} << (power - 2)) - 3);
    // Just under a power of two, and for odd powers well between two.
    lengths.push_back((power % 2 == 0 ? index_t{1} << power : index_t{7} << (power - 3)) - 3);
  }
  for (const index_t n : lengths) {
    const bool is_small = how == timing::stream && n <= 1 << 18;
    const double times_cub = is_small ? 2 : (how == timing::stream || how == timing::graph ? 1.15 : 1);
    all.add(
        prefix + std::to_string(n), {0, times_cub},
        [n, chosen = all.chosen] { return sum_of<T>(n).beside_cub(chosen); }, how);
  }
}

template <class T>
void add_ways_to_call(catalogue& all, const std::string& type) {
  add_lengths<T>(all, "stream/" + type + "/", timing::stream, 10, 28);
  add_lengths<T>(all, "graph/" + type + "/", timing::graph, 10, 26);
  add_lengths<T>(all, "idle/" + type + "/", timing::idle, 10, 22);
  add_lengths<T>(all, "cold/" + type + "/", timing::cold, 16, 24);
}

workload variants(index_t n) {
  const sum_of<std::uint32_t> scan(n);
  workload job = scan.beside_cub({});
  const auto add = [&](const char* name, auto algorithm) {
    job.contenders.push_back({name, [=](cudaStream_t stream) { scan(lookback::device.on(stream).with(algorithm)); }});
  };
  add("textbook", lookback::variants::textbook{});
  add("cascading", lookback::variants::cascading_reduction{});
  add("domino", lookback::variants::domino{});
  return job;
}

workload drop_in(index_t n) {
  const sum_of<std::uint32_t> scan(n);
  workload job = scan.beside_cub({});
  std::size_t bytes = 0;
  check(lookback::DeviceScan::InclusiveSum(nullptr, bytes, scan.in, scan.out, n));
  void* scratch = device_bytes(buffer::offsets, bytes);
  job.contenders.front().call = [=](cudaStream_t stream) mutable {
    check(lookback::DeviceScan::InclusiveSum(scratch, bytes, scan.in, scan.out, n, stream));
  };
  return job;
}

}  // namespace

void add_size_cases(catalogue& all) {
  add_ways_to_call<std::uint32_t>(all, "u32");
  add_ways_to_call<float>(all, "f32");
  for (int power = 10; power <= 28; power += 2) {
    const index_t n = (index_t{1} << power) - 3;
    const std::string length = std::to_string(n);
    all.add("variants/" + length, {}, [n] { return variants(n); });
    all.add("drop-in/stream/" + length, {power == 28 ? 95.0 : 0.0}, [n] { return drop_in(n); });
    if (power <= 24) all.add("drop-in/graph/" + length, {}, [n] { return drop_in(n); }, timing::graph);
  }
}

}  // namespace bench
