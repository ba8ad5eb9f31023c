// A whole walk, taken by one thread.
#pragma once

#include <lookback/protocol/team.hpp>
#include <lookback/protocol/ticket.hpp>
#include <lookback/protocol/tree_walk.hpp>
#include <lookback/protocol/window_walk.hpp>

namespace lookback::protocol {

/// Publishes a tile's aggregate and waits for everything before it. gpu/block_look_back.cuh gives the same steps
/// to the warps of a block.
template <class Walk, class Team, class Board, class T, class Op>
carries<T, Walk::levels> look_back(const Walk& walk, Team team, const Board& board, const partial<T>& aggregate,
                                   Op& op) {
  walk.announce(team, board, aggregate, op);
  carries<T, Walk::levels> before;
  for (int level = 0; level < Walk::levels; ++level) before.level[level] = walk.carry(team, board, level, op);
  if constexpr (Walk::levels > 1) {
    for (int i = 0; i < walk.shortcuts; ++i)
      Walk::add_shortcut(before, walk.carry(team, board, Walk::levels + i, op), op);
  }
  walk.conclude(board, before, aggregate, op);
  return before;
}

}  // namespace lookback::protocol
