#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// A bandit problem. Arrays of numbers hold the bits of float32, and each run draws its own in
/// place of one that is null.
struct BanditView {
  std::uint32_t arms;
  std::uint32_t contexts;  ///< With 0, every round has a new one.
  std::uint32_t dimension;
  /// Each arm has features, and its mean is theta times them. Otherwise the context has any.
  bool linear;
  bool gaussian;  ///< Otherwise rewards are Bernoulli.
  float deviation;

  const std::uint32_t* means;     ///< [context][arm], unless it is linear.
  const std::uint32_t* features;  ///< [context][feature_count()]
  const std::uint32_t* theta;
  const std::uint32_t* sequence;  ///< The context of each round, over and over; null for random.
  std::uint32_t sequence_length;

  /// Of one round.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t feature_count() const {
    return linear ? arms * dimension : dimension;
  }
};

enum class AgentKind : std::uint8_t {
  kGiven,
  kFixed,
  kUniform,
  kGreedy,
  kUcb,
  kKlUcb,
  kBetaThompson,
  kGaussianThompson,
  kExp3,
  kLinUcb,
  kLinearThompson
};

struct AgentView {
  AgentKind kind;
  float explore;  ///< The chance of a uniform arm.
  float scale;    ///< Of a bonus or of a posterior; EXP3's rate, or 0 for one that falls.
  float initial;  ///< A greedy agent's first estimate; a linear one's ridge.
  const std::uint32_t* arms;  ///< [run] if they are given, and [context] if fixed.
  std::uint32_t arm_count;

  [[nodiscard]] ROLLCAST_INLINE bool is_linear() const { return kind >= AgentKind::kLinUcb; }
  [[nodiscard]] ROLLCAST_INLINE bool is_tabular() const {
    return kind >= AgentKind::kGreedy && !is_linear();
  }
};

/// Beta draws are made for this many arms at a time.
inline constexpr std::uint32_t kBetasAtATime = 24;

/// What a run keeps of each arm. An agent that is not tabular has the pulls alone.
enum ArmField : std::uint8_t {
  kPulls,
  kPaid,   ///< A count of wins, or the bits of a sum of Gaussian rewards.
  kFirst,  ///< See TabularAgent.
  kSecond,
  kPaidLost,  ///< What rounding took from that sum.
  kArmFields
};

/// Where each part of a run's memory begins, in words.
struct RunLayout {
  /// A tabular agent has a bank of arms for each context that it tells apart.
  std::uint32_t banks;

  // The arms come first: [ArmField][bank][arm].
  std::uint32_t visits;      ///< [bank]
  std::uint32_t statistics;  ///< [kFirst, kSecond][arm], of the bank in use.
  std::uint32_t means;       ///< [arm], of this round.
  std::uint32_t scores;      ///< [arm], and room for the words of some Beta trials.
  std::uint32_t round;       ///< Its context, best mean and best arm.
  std::uint32_t words;       ///< Four blocks of random words.
  std::uint32_t theta;
  std::uint32_t features;
  std::uint32_t scratch;  ///< [2 x dimension]
  std::uint32_t model;    ///< A linear agent has one, or one for each arm.
  std::uint32_t size;
};

}  // namespace rollcast::core
