// The protocol under every schedule of a few tiles, and under random schedules of many.

#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <iostream>
#include <random>
#include <ranges>
#include <vector>

#include "scan_model.hpp"

namespace {

using namespace explorer;
using window = protocol::window_walk;
using binary_tree = protocol::tree_walk<2>;

std::vector<unsigned> ascending(unsigned blocks) { return {std::from_range, std::views::iota(0U, blocks)}; }

std::vector<unsigned> descending(unsigned blocks) { return {std::from_range, ascending(blocks) | std::views::reverse}; }

/// Blocks start in any order, any of them advances the epoch, one tile in `segment_length` starts a segment, and walks
/// take up to four shortcuts.
scan random_scan(unsigned blocks, unsigned segment_length, std::mt19937& random) {
  std::vector<unsigned> order = ascending(blocks);
  std::ranges::shuffle(order, random);
  std::vector<bool> heads(blocks);
  std::generate(heads.begin(), heads.end(), [&] { return random() % segment_length == 0; });
  return {order, static_cast<unsigned>(random() % blocks), [heads](unsigned tile) { return heads[tile]; }, 0,
          static_cast<int>(random() % 5)};
}

constexpr unsigned no_segments = ~0U;

void require_right(const report& result) {
  INFO(result.schedule);
  REQUIRE(result.found == outcome::right);
  REQUIRE(result.states > 0);
}

}  // namespace

TEMPLATE_TEST_CASE("every schedule is right, for every start order and resident limit", "", window, binary_tree) {
  constexpr unsigned tiles = 4;
  std::vector<unsigned> order = ascending(tiles);
  do {
    for (unsigned resident = 1; resident <= tiles; ++resident) {
      CAPTURE(order, resident);
      require_right(explore_all(stream_of_scans<TestType, 2, one_word>({{order}}).with_resident(resident)));
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("every schedule is right where a walk crosses windows") {
  stream_of_scans<window, 2, one_word> scans({{descending(6)}});
  require_right(explore_all(scans.with_resident(6)));
  CHECK(scans.longest_walk() == 3);
}

TEST_CASE("every schedule is right where a walk crosses all the tree's levels") {
  // Nine tiles make two links of the top level's chain.
  stream_of_scans<binary_tree, 1, one_word> scans({{descending(9)}});
  require_right(explore_all(scans.with_resident(9)));
  CHECK(scans.longest_walk() >= binary_tree::levels);
}

TEST_CASE("every schedule is right where a walk takes a shortcut") {
  const scan shortcut{.start_order = descending(8), .spare_teams = 1};
  require_right(explore_all(stream_of_scans<binary_tree, 1, one_word>({shortcut}).with_resident(8)));
}

TEMPLATE_TEST_CASE("no schedule mixes the pieces of two revisions", "", window, binary_tree) {
  require_right(explore_all(stream_of_scans<TestType, 1, two_words>({{descending(5)}}).with_resident(5)));
  require_right(explore_all(stream_of_scans<TestType, 2, two_words>({{descending(4)}}).with_resident(4)));
  require_right(explore_all(stream_of_scans<TestType, 1, four_words>({{descending(3)}}).with_resident(3)));
}

TEMPLATE_TEST_CASE("every schedule is right, wherever segments start", "", window, binary_tree) {
  constexpr unsigned tiles = 5;
  for (unsigned heads = 0; heads < 1U << tiles; heads += 2) {
    CAPTURE(heads);
    const scan segmented{descending(tiles), 0, [heads](unsigned tile) { return (heads >> tile & 1U) != 0; }};
    require_right(explore_all(stream_of_scans<TestType, 2, one_word>({segmented}).with_resident(4)));
  }
}

TEMPLATE_TEST_CASE("consecutive scans share a workspace, whichever blocks advance the epoch", "", window, binary_tree) {
  for (const unsigned first_epoch : {0U, protocol::epoch_count - 1, ~0U}) {
    for (unsigned advancers = 0; advancers < 3 * 2 * 3; ++advancers) {
      CAPTURE(first_epoch, advancers);
      const std::vector<scan> scans{
          {ascending(3), advancers % 3}, {ascending(2), advancers / 3 % 2}, {ascending(3), advancers / 6}};
      require_right(
          explore_all(stream_of_scans<TestType, 1, two_words>(scans, ids::ticket, first_epoch).with_resident(5)));
    }
  }
}

TEMPLATE_TEST_CASE("no tile waits for one that abstains", "", window, binary_tree) {
  scan shortened{descending(4)};
  for (shortened.abstainers = 1; shortened.abstainers <= 4; ++shortened.abstainers) {
    CAPTURE(shortened.abstainers);
    const std::vector<scan> scans{{descending(4)}, shortened, {descending(4)}};
    require_right(explore_all(stream_of_scans<TestType, 2, one_word>(scans).with_resident(3)));
  }
}

TEMPLATE_TEST_CASE("random schedules of consecutive scans are right", "", two_words, flag_and_payload) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::vector<scan> scans{random_scan(90, no_segments, random), random_scan(40, 3, random),
                                  random_scan(70, 20, random)};
    const std::size_t resident = 1 + random() % 32;
    require_right(explore_random(stream_of_scans<window, 4, TestType>(scans).with_resident(resident), seed));
    require_right(
        explore_random(stream_of_scans<protocol::tree_walk<3>, 2, TestType>(scans).with_resident(resident), seed));
    require_right(
        explore_random(stream_of_scans<protocol::tree_walk<3, 4>, 2, TestType>(scans).with_resident(resident), seed));
  }
}

TEST_CASE("random schedules cross a window as wide as a warp") {
  int longest_walk = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    stream_of_scans<window, 32, one_word> scans({random_scan(150, no_segments, random)});
    require_right(explore_random(scans.with_resident(100), seed));
    longest_walk = std::max(longest_walk, scans.longest_walk());
  }
  CHECK(longest_walk >= 2);
}

TEST_CASE("random schedules cross every level of the library's own tree") {
  for (const unsigned segment_length : {no_segments, 300U}) {
    CAPTURE(segment_length);
    std::mt19937 random(segment_length);
    stream_of_scans<protocol::tree_walk<>, 1, one_word> scans({random_scan(2 * 32 * 32 + 40, segment_length, random)});
    require_right(explore_random(scans.with_resident(48), segment_length));
    CHECK(scans.longest_walk() >= protocol::tree_walk<>::levels);
  }
}

TEMPLATE_TEST_CASE("IDs from the block index deadlock if blocks start in descending order", "", window, binary_tree) {
  using by_block_index = stream_of_scans<TestType, 1, one_word>;
  const report descended = explore_all(by_block_index({{descending(4)}}, ids::block_index).with_resident(2));
  std::cout << descended.schedule;
  CHECK(descended.found == outcome::deadlock);
  CHECK(explore_random(by_block_index({{descending(100)}}, ids::block_index).with_resident(20), 1).found ==
        outcome::deadlock);

  // It takes both the order and the limit.
  require_right(explore_all(by_block_index({{ascending(4)}}, ids::block_index).with_resident(2)));
  require_right(explore_all(by_block_index({{descending(4)}}, ids::block_index).with_resident(4)));
}

TEMPLATE_TEST_CASE("without epochs, a scan takes the previous scan's statuses for its own", "", window, binary_tree) {
  stream_of_scans<TestType, 1, one_word> scans({{ascending(2)}, {ascending(2)}}, ids::ticket_without_epoch);
  const report result = explore_all(scans.with_resident(2));
  std::cout << result.schedule;
  CHECK(result.found == outcome::wrong_result);
}
