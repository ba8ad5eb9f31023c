// Decoupled look-back in a fixed order. It takes the same three steps as window_walk.hpp.
#pragma once

#include <lookback/protocol/carries.hpp>
#include <lookback/protocol/status.hpp>

namespace lookback::protocol {

struct slot_range {
  unsigned first;
  unsigned count;
};

/// Tiles are the leaves of a tree, and a tile's carries are the earlier siblings of each of its ancestors. The last
/// child of a node publishes that node. The grouping depends on the tile's index alone, so any operator repeats.
///
/// The top level has any number of nodes, and chains: each publishes its inclusive prefix. With hundreds of tiles to
/// a link, the chain keeps well ahead of the data.
///
/// A node reaches a tile in two hops: through its last child. A team with no level to wait at can take a shortcut, and
/// fold one of the newest nodes of level 1 from its leaves. That is the same fold, so no bit changes.
template <unsigned Radix = 32, int Levels = 3>
struct tree_walk {
  static constexpr int levels = Levels;
  static constexpr int revisions = 1;
  static constexpr int top = levels - 1;
  static_assert(top > 0);

  static constexpr std::size_t slots(unsigned tiles) {
    std::size_t count = 0;
    for (int level = 0; level < levels; ++level, tiles /= Radix) count += tiles;
    return count;
  }

  LOOKBACK_HOST_DEVICE tree_walk(unsigned own_tile, unsigned tile_count, int spare_teams = 0)
      : tile(own_tile),
        tiles(tile_count),
        shortcuts(top > 1 ? detail::least(spare_teams, static_cast<int>(ancestor(1) % Radix)) : 0) {}

  /// Publishes the tile, and each ancestor below the top that it completes. None of this waits for a prefix.
  template <class Team, class Board, class T, class Op>
  LOOKBACK_HOST_DEVICE void announce(Team team, const Board& board, partial<T> node, Op& op) const {
    for (int level = 0;; ++level) {
      if (team.leads()) board.publish(slot(level), node);
      if (level + 1 == top || !is_last_child(level)) return;
      const slot_range earlier = earlier_siblings(level);
      if (!node.closed) node = join(team.fold(board, earlier.first, earlier.count, op), node, op);
    }
  }

  /// The steps below `levels` give those levels' carries. The next `shortcuts` give the nodes that level 1 left out.
  template <class Team, class Board, class Op, class T = typename Board::value_type>
  LOOKBACK_HOST_DEVICE partial<T> carry(Team team, const Board& board, int step, Op& op) const {
    slot_range slots = earlier_siblings(step);
    if (step == 1) slots.count -= shortcuts;
    if (step >= levels) slots = {(ancestor(1) - shortcuts + step - levels) * Radix, Radix};
    return team.fold(board, slots.first, slots.count, op);
  }

  /// Takes the shortcuts' nodes in the order of their steps.
  template <class T, class Op>
  LOOKBACK_HOST_DEVICE static void add_shortcut(carries<T, levels>& before, const partial<T>& node, Op& op) {
    if constexpr (top > 1) before.level[1] = join(before.level[1], node, op);
  }

  /// The last tile of a top node publishes its inclusive prefix. One thread calls it.
  template <class Board, class T, class Op>
  LOOKBACK_HOST_DEVICE void conclude(const Board& board, const carries<T, levels>& before, const partial<T>& aggregate,
                                     Op& op) const {
    bool is_last = true;
    for (int level = 0; level < top; ++level) is_last = is_last && is_last_child(level);
    if (is_last) board.publish(slot(top), before.around(aggregate, op));
  }

  template <class Board>
  LOOKBACK_HOST_DEVICE void abstain(const Board& board) const {
    for (int level = 0; level == 0 || (level <= top && is_last_child(level - 1)); ++level) board.erase(slot(level));
  }

  LOOKBACK_HOST_DEVICE slot_range earlier_siblings(int level) const {
    const unsigned count = level < top ? ancestor(level) % Radix : detail::least(ancestor(top), 1U);
    return {slot(level) - count, count};
  }

  unsigned tile;
  unsigned tiles;
  int shortcuts;

 private:
  LOOKBACK_HOST_DEVICE unsigned ancestor(int level) const {
    unsigned node = tile;
    for (int below = 0; below < top; ++below) node = below < level ? node / Radix : node;
    return node;
  }
  LOOKBACK_HOST_DEVICE bool is_last_child(int level) const { return ancestor(level) % Radix == Radix - 1; }
  LOOKBACK_HOST_DEVICE unsigned slot(int level) const {
    unsigned first = 0;
    unsigned nodes = tiles;
    for (int below = 0; below < top; ++below, nodes /= Radix) first += below < level ? nodes : 0;
    return first + ancestor(level);
  }
};

}  // namespace lookback::protocol
