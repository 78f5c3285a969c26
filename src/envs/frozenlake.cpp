#include <array>

#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/grid.hpp"

namespace rollcast {
namespace {

/// In Gymnasium's order, in which neighbouring actions are at right angles.
constexpr std::array kMoves{envs::kLeft, envs::kDown, envs::kRight, envs::kUp};

bool ends_episode(char cell) { return cell == 'H' || cell == 'G'; }

Outcome slide(const envs::Board& board, std::uint32_t state, envs::Move move, double probability) {
  const std::uint32_t next = board.neighbour(state, move).value_or(state);
  return {.probability = probability,
          .next_state = next,
          .reward = board[next] == 'G' ? 1.0 : 0.0,
          .terminal = ends_episode(board[next])};
}

}  // namespace

Grid frozenlake_4x4() { return {{"SFFF", "FHFH", "FFFH", "HFFG"}}; }

Grid frozenlake_8x8() {
  return {{"SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF",
           "FFFHFFFG"}};
}

Mdp frozenlake(const Grid& grid, bool slippery) {
  const envs::Board board(grid, envs::kFrozenLakeLegend);
  MdpBuilder builder(board.states(), kMoves.size());
  board.add_starts(builder);
  for (std::uint32_t state = 0; state < board.states(); ++state) {
    for (std::uint32_t action = 0; action < kMoves.size(); ++action) {
      if (ends_episode(board[state])) {
        builder.add(state, action, {.next_state = state, .terminal = true});
      } else if (slippery) {
        for (const std::uint32_t quarter_turns : {3U, 0U, 1U}) {
          const envs::Move move = kMoves[(action + quarter_turns) % kMoves.size()];
          builder.add(state, action, slide(board, state, move, 1.0 / 3));
        }
      } else {
        builder.add(state, action, slide(board, state, kMoves[action], 1));
      }
    }
  }
  return builder.build().with_horizon(grid == frozenlake_8x8() ? 200 : 100);
}

}  // namespace rollcast
