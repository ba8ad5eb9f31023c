// Scans for the explorer to run: the library's own ticket, status board and walks, on one value for each tile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <lookback/protocol/look_back.hpp>

#include "explorer.hpp"

namespace explorer {

namespace protocol = lookback::protocol;

/// A hash of a string of tiles, in two `Half`s. It changes if a tile is dropped, repeated or out of order, and both
/// halves change when the string grows, so a value that mixes two revisions is wrong too.
template <class Half>
struct string_hash {
  Half hash;
  Half power;
};

struct concatenate {
  template <class Half>
  string_hash<Half> operator()(string_hash<Half> left, string_hash<Half> right) const {
    const std::uint64_t power = right.power;
    return {static_cast<Half>(left.hash * power + right.hash), static_cast<Half>(left.power * power)};
  }
};

/// The ways in which a status can travel.
template <class Half, bool InWords>
struct stepped_signals {
  using value = string_hash<Half>;

  template <class T>
  static constexpr bool words_carry = InWords;

  replay* run;

  word draw(word& counter, word step) const { return run->perform({access::draw, &counter, step}); }
  void publish(word& flag, word bits) const { run->perform({access::publish, &flag, bits}); }
  word poll(word& flag) const { return run->perform({access::poll, &flag, 0}); }
  void pause(unsigned /*failures*/) const { run->pause(); }
};
using one_word = stepped_signals<std::uint16_t, true>;
using two_words = stepped_signals<std::uint32_t, true>;
using four_words = stepped_signals<std::uint64_t, true>;
/// Payloads are real memory, which cannot be in many states at once: for `explore_random` only.
using flag_and_payload = stepped_signals<std::uint64_t, false>;

/// Where a block gets its tile and its epoch. All but the first are broken.
enum class ids { ticket, block_index, ticket_without_epoch };

/// One kernel.
struct scan {
  std::vector<unsigned> start_order;  // a permutation of the block indices
  unsigned advancer = 0;              // the block that advances the epoch
  std::function<bool(unsigned tile)> starts_segment = [](unsigned) { return false; };
  unsigned abstainers = 0;  // the last tiles, which have no items
  int spare_teams = 0;      // for shortcuts

  [[nodiscard]] unsigned tiles() const { return static_cast<unsigned>(start_order.size()); }
};

/// Scans that follow each other in a stream, on one workspace.
template <class Walk, unsigned Width, class Signals>
class stream_of_scans {
  using value = typename Signals::value;
  using partial = protocol::partial<value>;
  // With two lines to spread over, even a few slots both spread and share.
  using board = protocol::status_board<value, Signals, Walk::revisions, 2>;

 public:
  explicit stream_of_scans(std::vector<scan> scans, ids source = ids::ticket, unsigned first_epoch = 0)
      : scans_(std::move(scans)), source_(source), first_epoch_(first_epoch) {
    unsigned most_tiles = 0;
    for (const scan& each : scans_) most_tiles = std::max(most_tiles, each.tiles());
    const protocol::workspace_size size = board::size_for(Walk::slots(most_tiles));
    words_.resize(size.word_bytes / sizeof(word));
    payloads_.resize(size.payload_bytes / sizeof(value));
    words_[0] = word{first_epoch} << 32;
  }

  launch with_resident(std::size_t max_resident) {
    launch grid{{}, max_resident, words_};
    for (unsigned kernel = 0; kernel < scans_.size(); ++kernel) {
      const std::size_t earlier_blocks = grid.blocks.size();
      for (const unsigned index : scans_[kernel].start_order) {
        const std::string name = "scan " + std::to_string(kernel) + ", block " + std::to_string(index);
        const auto rank = static_cast<unsigned>(grid.blocks.size() - earlier_blocks);
        grid.blocks.push_back({name, earlier_blocks, [this, kernel, index, rank](replay& run) {
                                 return run_block(Signals{&run}, kernel, index, rank);
                               }});
      }
    }
    return grid;
  }

  /// The most folds that any one walk has needed: windows, or levels of the tree.
  [[nodiscard]] int longest_walk() const { return longest_walk_; }

 private:
  /// Counts the walk's folds that had something to wait for.
  struct counting_team : protocol::lone_thread<Width> {
    int* folds;

    partial fold(const board& statuses, unsigned first, unsigned count, concatenate& op) const {
      *folds += count > 0 ? 1 : 0;
      return protocol::lone_thread<Width>::fold(statuses, first, count, op);
    }
  };

  /// The steps of the library's kernel, for the block that is the `rank`th to start.
  bool run_block(Signals signals, unsigned kernel, unsigned index, unsigned rank) {
    const scan& own = scans_[kernel];
    const protocol::workspace memory{words_.data(), payloads_.data()};

    protocol::ticket ticket{index, 0};
    if (source_ != ids::block_index) {
      ticket = protocol::draw_ticket(signals, memory.counter(), own.tiles(), index == own.advancer);
      if (ticket.tile != rank || ticket.epoch != (first_epoch_ + kernel) % protocol::epoch_count) return false;
      if (source_ == ids::ticket_without_epoch) ticket.epoch = 0;
    }

    if (kernel > 0) signals.run->perform({access::await_earlier_kernels, nullptr, 0});

    const Walk walk(ticket.tile, own.tiles(), own.spare_teams);
    const board statuses(memory, ticket.epoch, signals);
    if (ticket.tile >= own.tiles() - own.abstainers) {
      walk.abstain(statuses);
      return true;
    }

    concatenate op;
    int folds = 0;
    const partial aggregate(tile_value(kernel, ticket.tile), ticket.tile == 0 || own.starts_segment(ticket.tile));
    const partial before = protocol::look_back(walk, counting_team{{}, &folds}, statuses, aggregate, op).around({}, op);
    longest_walk_ = std::max(longest_walk_, folds);
    return ticket.tile == 0 ? !before.present : before.present && is_prefix(before.value(), kernel, ticket.tile);
  }

  static value tile_value(unsigned kernel, unsigned tile) {
    using Half = decltype(value::hash);
    return {static_cast<Half>(1 + tile + 7919 * kernel), 10'003};
  }

  /// Compares with a serial fold of the tiles before `tile`, back to the nearest that starts a segment.
  [[nodiscard]] bool is_prefix(value found, unsigned kernel, unsigned tile) const {
    value expected = tile_value(kernel, --tile);
    while (tile > 0 && !scans_[kernel].starts_segment(tile))
      expected = concatenate{}(tile_value(kernel, --tile), expected);
    return found.hash == expected.hash && found.power == expected.power;
  }

  std::vector<scan> scans_;
  ids source_;
  unsigned first_epoch_;
  std::vector<word> words_;
  std::vector<value> payloads_;
  int longest_walk_ = 0;
};

}  // namespace explorer
