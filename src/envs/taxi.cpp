#include <algorithm>
#include <array>

#include <rollcast/core/lattice.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

namespace rollcast {
namespace {

using core::Heading;

constexpr core::Lattice kTown{5, 5};
/// Red, green, yellow and blue.
constexpr std::array<std::uint32_t, 4> kStands{0, 4, 20, 23};
/// The cells with a wall on their right.
constexpr std::array<std::uint32_t, 6> kWalls{1, 6, 15, 17, 20, 22};
constexpr std::uint32_t kAboard = kStands.size();

constexpr std::array kTaxiMoves{Heading::kDown, Heading::kUp, Heading::kRight, Heading::kLeft};
constexpr std::uint32_t kPickUp = kTaxiMoves.size();
constexpr std::uint32_t kDropOff = kPickUp + 1;

constexpr double kTimeReward = -1;
constexpr double kMistakeReward = -10;
constexpr double kDeliveryReward = 20;
constexpr std::uint32_t kTaxiHorizon = 200;

struct Situation {
  std::uint32_t cell;
  std::uint32_t passenger;  ///< A stand, or kAboard.
  std::uint32_t destination;

  [[nodiscard]] std::uint32_t state() const {
    return (cell * (kAboard + 1) + passenger) * kAboard + destination;
  }

  [[nodiscard]] static Situation of(std::uint32_t state) {
    return {state / kAboard / (kAboard + 1), state / kAboard % (kAboard + 1), state % kAboard};
  }
};

Outcome drive(Situation now, Heading move) {
  const std::uint32_t next = kTown.after(now.cell, move);
  const bool sideways = move == Heading::kLeft || move == Heading::kRight;
  if (!sideways || !std::ranges::contains(kWalls, std::min(now.cell, next))) now.cell = next;
  return {1, now.state(), kTimeReward};
}

Outcome pick_up(Situation now) {
  if (now.passenger == kAboard || kStands[now.passenger] != now.cell) {
    return {1, now.state(), kMistakeReward};
  }
  now.passenger = kAboard;
  return {1, now.state(), kTimeReward};
}

Outcome drop_off(Situation now) {
  const auto stand = std::ranges::find(kStands, now.cell);
  if (now.passenger != kAboard || stand == kStands.end()) return {1, now.state(), kMistakeReward};
  now.passenger = static_cast<std::uint32_t>(stand - kStands.begin());
  const bool delivered = now.passenger == now.destination;
  return {1, now.state(), delivered ? kDeliveryReward : kTimeReward, delivered};
}

}  // namespace

Mdp taxi() {
  const std::uint32_t states = kTown.cells() * (kAboard + 1) * kAboard;
  const double start_share = 1.0 / (kTown.cells() * kAboard * (kAboard - 1));
  MdpBuilder builder(states, kDropOff + 1);
  for (std::uint32_t state = 0; state < states; ++state) {
    const Situation now = Situation::of(state);
    if (now.passenger != kAboard && now.passenger != now.destination) {
      builder.add_start(state, start_share);
    }
    for (std::uint32_t action = 0; action < kTaxiMoves.size(); ++action) {
      builder.add(state, action, drive(now, kTaxiMoves[action]));
    }
    builder.add(state, kPickUp, pick_up(now)).add(state, kDropOff, drop_off(now));
  }
  return builder.build().with_horizon(kTaxiHorizon);
}

}  // namespace rollcast
