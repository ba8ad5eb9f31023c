// Times lookback beside its peers and a copy, prints a table, and writes JSON for plot.py.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <cuda/version>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <print>
#include <ranges>
#include <regex>

#include "harness.hpp"

namespace {

/// Empty if there is no GPU.
std::string card_name() {
  cudaDeviceProp card{};
  return cudaGetDeviceProperties(&card, 0) == cudaSuccess ? card.name : "";
}

std::string cccl_version() {
  return std::format("{}.{}.{}", CCCL_MAJOR_VERSION, CCCL_MINOR_VERSION, CCCL_PATCH_VERSION);
}

/// The first contender is lookback and the last is the copy.
void print_row(const bench::result& row, double allowance) {
  const double ours = row.times.front().microseconds;
  const double copy = row.times.back().microseconds;
  bool missed = 100 * copy / ours < row.goal.percent_of_copy - allowance;
  std::print("{:34} {:9.2f} {:5.1f}%", row.name, ours, 100 * copy / ours);
  for (auto peer = row.times.begin() + 1; peer + 1 < row.times.end(); ++peer) {
    std::print(" | {} {:.1f}% {:.2f}x", peer->contender, 100 * copy / peer->microseconds, peer->microseconds / ours);
    missed = missed || (peer->contender == "CUB" && peer->microseconds / ours < row.goal.times_cub);
  }
  std::println("{}", missed ? " | BELOW TARGET" : "");
  std::fflush(stdout);
}

nlohmann::json to_json(const bench::result& row) {
  nlohmann::json times;
  for (const bench::measurement& each : row.times) times[each.contender] = each.microseconds;
  return {{"name", row.name},
          {"items", row.items},
          {"bytes", row.bytes},
          {"target_percent_of_copy", row.goal.percent_of_copy},
          {"target_times_cub", row.goal.times_cub},
          {"microseconds", times}};
}

int run(const std::vector<bench::benchmark_case>& cases, const std::string& card, const std::string& json_path) {
  std::ofstream json_file;
  if (!json_path.empty()) json_file.open(json_path);
  if (!json_file) throw std::runtime_error("cannot write " + json_path);

  std::println("{}, CCCL {}", card.empty() ? "no GPU: CPU cases only" : card, cccl_version());
  std::println("{:34} {:>9} {:>6} | peer, its share of a copy, its time over ours", "case", "us", "copy");
  // An H200's memory outruns its multiprocessors, and its targets are five points lower.
  const double allowance = card.contains("H200") ? 5 : 0;
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [index, each] : std::views::enumerate(cases)) {
    std::print("{:3}/{} ", index + 1, cases.size());
    std::fflush(stdout);
    try {
      const bench::result row = bench::measure(each);
      print_row(row, allowance);
      rows.push_back(to_json(row));
    } catch (const std::exception& failure) {
      std::println("{:34} FAILED: {}", each.name, failure.what());
    }
  }
  if (json_file.is_open()) {
    json_file << nlohmann::json{{"card", card}, {"cccl", cccl_version()}, {"results", rows}}.dump(1) << '\n';
  }
  return rows.size() == cases.size() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  bench::catalogue all;
  std::string filter;
  std::string json_path;
  bool list = false;
  CLI::App options{"Times lookback beside CUB, Thrust and a copy. Every result is checked first."};
  options.add_option("--filter", filter, "Run the cases whose name contains this regular expression");
  options.add_option("--json", json_path, "Also write the results to this file");
  options.add_flag("--list", list, "Name the cases instead of running them");
  options.add_option("--size", all.chosen.large_bytes, "Size of the large inputs, such as 10GiB (default 1GiB)")
      ->transform(CLI::AsSizeValue(false))
      ->check(CLI::Range(std::size_t{1} << 20, std::size_t{1} << 40));
  options.add_option("--packs", all.chosen.packs_per_thread, "Also time these tile sizes, in packs per thread")
      ->delimiter(',')
      ->check(CLI::PositiveNumber);
  options.add_option("--prefetch-kib", all.chosen.prefetch_kib, "Also time these prefetch distances")
      ->delimiter(',')
      ->check(CLI::NonNegativeNumber);
  CLI11_PARSE(options, argc, argv);

  const std::string card = card_name();
  if (!card.empty() || list) {
    bench::add_sum_cases(all);
    bench::add_portable_cases(all);
    bench::add_operator_cases(all);
    bench::add_iterator_cases(all);
    bench::add_shape_cases(all);
    bench::add_size_cases(all);
  }
  bench::add_host_cases(all);

  const std::regex pattern(filter);
  const auto matches = [&](const bench::benchmark_case& each) { return std::regex_search(each.name, pattern); };
  const auto chosen = all.cases | std::views::filter(matches) | std::ranges::to<std::vector>();
  if (chosen.empty()) throw std::runtime_error("no case that can run here matches '" + filter + "'; see --list");
  if (!list) return run(chosen, card, json_path);
  for (const bench::benchmark_case& each : chosen) std::println("{}", each.name);
} catch (const std::exception& failure) {
  std::println(stderr, "{}", failure.what());
  return 1;
}
