#include <array>

#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/grid.hpp"

namespace rollcast {
namespace {

using core::Heading;

constexpr std::array kCliffMoves{Heading::kUp, Heading::kRight, Heading::kDown, Heading::kLeft};
constexpr envs::Legend kLegend{"S.CG", "S (start), . (ground), C (cliff) or G (goal)"};

Outcome walk(const envs::Board& board, std::uint32_t state, Heading move, double probability) {
  const std::uint32_t next = board.lattice().after(state, move);
  if (board[next] != 'C') return {probability, next, -1, board[next] == 'G'};
  return {probability, static_cast<std::uint32_t>(board.cells().find('S')), -100};
}

}  // namespace

Grid cliffwalking_map() {
  return {{"............", "............", "............", "SCCCCCCCCCCG"}};
}

Mdp cliffwalking(bool slippery) {
  const envs::Board board(cliffwalking_map(), kLegend);
  MdpBuilder builder(board.states(), kCliffMoves.size());
  board.add_starts(builder);
  for (std::uint32_t state = 0; state < board.states(); ++state) {
    for (std::uint32_t action = 0; action < kCliffMoves.size(); ++action) {
      if (!slippery) {
        builder.add(state, action, walk(board, state, kCliffMoves[action], 1));
        continue;
      }
      for (const std::uint32_t turns : {3U, 0U, 1U}) {
        builder.add(state, action,
                    walk(board, state, core::turned(kCliffMoves[action], turns), 1.0 / 3));
      }
    }
  }
  return builder.build();
}

}  // namespace rollcast
