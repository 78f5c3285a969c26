#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/grid.hpp"

namespace rollcast {
namespace {

using core::Heading;

constexpr std::array kMoves{Heading::kUp, Heading::kRight, Heading::kDown, Heading::kLeft,
                            Heading::kStay};
constexpr double kBoundaryReward = -1;

double reward_for_entering(char cell) {
  if (cell == '#') return -1;
  return cell == 'T' ? 1 : 0;
}

Names numbered_from_s1(std::uint32_t states) {
  std::vector<std::string> names;
  names.reserve(states);
  for (std::uint32_t state = 0; state < states; ++state) {
    names.push_back(fmt::format("s{}", state + 1));
  }
  return Names(std::move(names));
}

}  // namespace

Grid gridworld_3x3() { return {{"S..", "..#", "#.T"}}; }

Mdp gridworld(const Grid& grid) {
  const envs::Board board(grid, envs::kGridworldLegend);
  MdpBuilder builder(board.states(), kMoves.size());
  builder.name_states(numbered_from_s1(board.states()));
  builder.name_actions(Names({"up", "right", "down", "left", "stay"}));
  board.add_starts(builder);
  for (std::uint32_t state = 0; state < board.states(); ++state) {
    for (std::uint32_t action = 0; action < kMoves.size(); ++action) {
      const std::uint32_t next = board.lattice().after(state, kMoves[action]);
      const bool bumped = next == state && kMoves[action] != Heading::kStay;
      builder.add(state, action,
                  {.next_state = next,
                   .reward = bumped ? kBoundaryReward : reward_for_entering(board[next])});
    }
  }
  return builder.build();
}

}  // namespace rollcast
