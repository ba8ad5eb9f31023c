// Decoupled look-back through a sliding window.
//
// A walk has three steps, which a tile takes in order: `announce` its aggregate, find its `carry` at each of the
// walk's `levels`, and `conclude`. The first two do not depend on each other, so different warps may take them.
#pragma once

#include <lookback/protocol/carries.hpp>
#include <lookback/protocol/status.hpp>

namespace lookback::protocol {

/// Folds predecessors' aggregates, nearest first, until one has published its inclusive prefix. Where that happens
/// depends on timing, and so does the grouping: the result repeats only if the operator is exact.
struct window_walk {
  static constexpr int levels = 1;
  static constexpr int revisions = 2;
  static constexpr int shortcuts = 0;

  static constexpr std::size_t slots(unsigned tiles) { return tiles; }

  LOOKBACK_HOST_DEVICE window_walk(unsigned own_tile, unsigned /*tiles*/, int /*spare_teams*/ = 0) : tile(own_tile) {}

  template <class Team, class Board, class T, class Op>
  LOOKBACK_HOST_DEVICE void announce(Team team, const Board& board, const partial<T>& aggregate, Op& /*op*/) const {
    if (team.leads()) board.publish(tile, partial<T>(aggregate.value(), aggregate.closed || tile == 0));
  }

  template <class Team, class Board, class Op, class T = typename Board::value_type>
  LOOKBACK_HOST_DEVICE partial<T> carry(Team team, const Board& board, int /*level*/, Op& op) const {
    partial<T> prefix;
    for (unsigned end = tile; end > 0 && !prefix.closed;) {
      const unsigned count = detail::least(end, Team::width);
      end -= count;
      prefix = join(team.fold(board, end, count, op), prefix, op);
    }
    return prefix;
  }

  /// Replaces the aggregate with the inclusive prefix, where later walks will stop. One thread calls it.
  template <class Board, class T, class Op>
  LOOKBACK_HOST_DEVICE void conclude(const Board& board, const carries<T, levels>& before, const partial<T>& aggregate,
                                     Op& op) const {
    if (!aggregate.closed && tile > 0) board.publish(tile, before.around(aggregate, op));
  }

  /// In place of the three steps, for a tile past the end of the data.
  template <class Board>
  LOOKBACK_HOST_DEVICE void abstain(const Board& board) const {
    board.erase(tile);
  }

  unsigned tile;
};

}  // namespace lookback::protocol
