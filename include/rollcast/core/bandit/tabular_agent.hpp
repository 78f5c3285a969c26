#pragma once

#include <cstdint>

#include <rollcast/core/bandit/run_draws.hpp>
#include <rollcast/core/bandit/run_memory.hpp>
#include <rollcast/core/bandit/scores.hpp>
#include <rollcast/core/bandit/views.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>

namespace rollcast::core {

/// What an arm has paid so far.
template <class W>
struct ArmTally {
  W pulls;
  Compensated<Float<W>> sum;

  ROLLCAST_INLINE static ArmTally from(const Quad<W>& words) {
    return {words.word[0], {float_with_bits(words.word[1]), float_with_bits(words.word[2])}};
  }
  [[nodiscard]] ROLLCAST_INLINE Quad<W> words() const {
    return {{pulls, bits_of(sum.value), bits_of(sum.lost), W(0U)}};
  }
};

/// sqrt(2 log t), which UCB1 multiplies by 1 / sqrt(pulls).
template <class F>
ROLLCAST_INLINE F confidence_after(const F& pulls) {
  return square_root(2.0F * log_of(larger(pulls, F(1.0F))));
}

/// The largest q with KL(Bernoulli(p), Bernoulli(q)) <= reach^2 / 2, to 2^-18 of `reach`.
template <class F>
ROLLCAST_INLINE F kl_upper_bound(const F& p, const F& reach) {
  constexpr float kTiny = 1e-30F;
  const F allowed = reach * reach * 0.5F;
  const F not_p = larger(1.0F - p, F(0.0F));
  F low = p;
  F step = smaller(reach * 0.5F, not_p);  // Pinsker's inequality.
  ROLLCAST_DO_NOT_UNROLL
  for (int i = 0; i < 17; ++i) {
    step = step * 0.5F;
    const F q = low + step;
    const F divergence = p * log_of(larger(p, F(kTiny)) / larger(q, F(kTiny))) +
                         not_p * log_of(larger(not_p, F(kTiny)) / larger(1.0F - q, F(kTiny)));
    low = select(allowed < divergence, low, q);
  }
  return low;
}

/// The agents that keep two numbers for each arm:
///   greedy, UCB and Gaussian Thompson: the mean reward, and 1 / sqrt(pulls);
///   Beta Thompson: the two shapes;
///   EXP3: the sum of the estimated losses, and what rounding took from it.
template <class Memory>
class TabularAgent {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  /// `memory` starts at the statistics. Several banks follow a copy of the one that is in use.
  ROLLCAST_INLINE TabularAgent(const AgentView& agent, std::uint32_t arms, std::uint32_t banks,
                               const Memory& memory, const W& bank)
      : agent_(agent),
        arms_(arms),
        banks_(banks),
        memory_(memory),
        own_(banks > 1 ? (bank + W(1U)) * W(size(arms)) : W(0U)) {}

  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t size(std::uint32_t arms) {
    return 2 * arms + 1;
  }

  /// The memory is 0 at first.
  ROLLCAST_INLINE void start() const {
    if (agent_.kind == AgentKind::kExp3) return;
    const bool beta = agent_.kind == AgentKind::kBetaThompson;
    const float untried = agent_.kind == AgentKind::kGreedy ? agent_.initial : kHuge;
    for (std::uint32_t bank = 0; bank < banks_; ++bank) {
      const Memory own = memory_.from((banks_ > 1 ? bank + 1 : 0) * size(arms_));
      for (std::uint32_t arm = 0; arm < arms_; ++arm) {
        own.set(arm, F(beta ? 1 : untried));
        own.set(arms_ + arm, F(beta ? 1 : 0));
      }
    }
  }

  ROLLCAST_INLINE void score(const RunDraws<W>& draws, std::uint32_t round,
                             const Scores<Memory>& scores) const {
    for (std::uint32_t i = 0; banks_ > 1 && i < size(arms_); ++i)
      memory_.set(i, memory_.each(own_ + W(i)));
    switch (agent_.kind) {
      case AgentKind::kUcb: {
        const F bonus = agent_.scale * confidence(round);
        for (std::uint32_t arm = 0; arm < arms_; ++arm)
          scores.offer(arm, first(arm) + bonus * second(arm));
        return;
      }
      case AgentKind::kKlUcb: {
        const F reach = confidence(round);
        for (std::uint32_t arm = 0; arm < arms_; ++arm) {
          const F mean = first(arm);
          scores.offer(arm,
                       larger(mean, kl_upper_bound(smaller(mean, F(1.0F)), reach * second(arm))));
        }
        return;
      }
      case AgentKind::kBetaThompson:
        for (std::uint32_t arm = 0; arm < arms_; arm += kBetasAtATime)
          score_betas(draws, round, arm, scores);
        return;
      case AgentKind::kGaussianThompson:
        draws.for_each(Purpose::kPosterior, W(round), arms_, true,
                       [&](std::uint32_t arm, const F& x) {
                         scores.offer(arm, first(arm) + agent_.scale * second(arm) * x);
                       });
        return;
      case AgentKind::kExp3:
        return score_losses(round, scores);
      default:
        for (std::uint32_t arm = 0; arm < arms_; ++arm) scores.offer(arm, first(arm));
    }
  }

  /// `tally` includes `reward`.
  ROLLCAST_INLINE void learn(const Pick<W>& pick, const F& reward, const ArmTally<W>& tally) const {
    const W own_first = own_ + pick.arm;
    const F pulls = float_of(tally.pulls);
    Pair<F> kept;
    if (agent_.kind == AgentKind::kExp3) {
      Compensated<F> losses{memory_.each(own_first), memory_.each(own_first + W(arms_))};
      losses.add((1.0F - reward) / pick.chance);
      kept = {losses.value, losses.lost};
    } else if (agent_.kind == AgentKind::kBetaThompson) {
      const W wins = whole_of(tally.sum.value) + whole_of(tally.sum.lost + 256.0F) - W(256U);
      kept = {1.0F + float_of(wins), 1.0F + float_of(tally.pulls - wins)};
    } else {
      kept = {tally.sum.value / pulls, 1.0F / square_root(pulls)};
    }
    memory_.set_each(own_first, kept.first, arms_, kept.second);
    if (banks_ > 1) memory_.set_each(own_ + W(2 * arms_), float_with_bits(visits() + W(1U)));
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE F first(std::uint32_t arm) const { return memory_[arm]; }
  [[nodiscard]] ROLLCAST_INLINE F second(std::uint32_t arm) const { return memory_[arms_ + arm]; }
  [[nodiscard]] ROLLCAST_INLINE W visits() const { return bits_of(memory_[2 * arms_]); }

  [[nodiscard]] ROLLCAST_INLINE F confidence(std::uint32_t round) const {
    if (banks_ > 1) return confidence_after(float_of(visits()));
    // With one bank it is the same for all runs, so each lane works it out for another round.
    constexpr std::uint32_t kLanes = LaneTraits<W>::kCount;
    if (round % kLanes == 0) {
      const W rounds = LaneTraits<W>::generate([&](std::uint32_t lane) { return round + lane; });
      memory_.set(2 * arms_, confidence_after(float_of(rounds)));
    }
    return memory_.of_lane(2 * arms_, round % kLanes);
  }

  /// Scores some arms from `begin` on by the odds of a Beta draw, which keep their digits near 1.
  /// Few trials fail, so each run goes back to its own arms that did, whichever they are.
  ROLLCAST_INLINE void score_betas(const RunDraws<W>& draws, std::uint32_t round,
                                   std::uint32_t begin, const Scores<Memory>& scores) const {
    const std::uint32_t count = arms_ - begin < kBetasAtATime ? arms_ - begin : kBetasAtATime;
    const Memory wins = scores.memory().from(begin);
    const Memory losses = scores.memory().from(arms_);
    const F zero(0.0F);
    W failed(0U);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Pair<F> drawn =
          beta_trial(first(begin + i), second(begin + i),
                     draws.block(Purpose::kPosterior, W(round), W(begin + i), W(0U)));
      wins.set(i, drawn.first);
      losses.set(i, drawn.second);
      failed = failed | select(smaller(drawn.first, drawn.second) == zero, W(1U << i), W(0U));
    }
    for (W attempt(1U); nonzero(failed);) {
      const W lowest = failed & (W(0U) - failed);
      const W i = select(failed == W(0U), W(0U), (bits_of(float_of(lowest)) >> 23U) - W(127U));
      const W arm = W(begin) + i;
      const Pair<F> drawn = beta_trial(memory_.each(arm), memory_.each(W(arms_) + arm),
                                       draws.block(Purpose::kPosterior, W(round), arm, attempt));
      const auto keep = [&](const Memory& to, const F& trial) {
        const F before = to.each(i);
        const F after = select(before == zero, trial, before);
        to.set_each(i, after);
        return after;
      };
      const Mask<W> again = smaller(keep(wins, drawn.first), keep(losses, drawn.second)) == zero;
      failed = select(again, failed, failed - lowest);
      attempt = select(again, attempt + W(1U), W(1U));
    }
    for (std::uint32_t i = 0; i < count; ++i) scores.offer(begin + i, wins[i] / losses[i]);
  }

  ROLLCAST_INLINE void score_losses(std::uint32_t round, const Scores<Memory>& scores) const {
    const float arms = float_of(arms_);
    const F time = float_of(banks_ > 1 ? visits() : W(round)) + 1.0F;
    const F rate = agent_.scale > 0 ? F(agent_.scale) : square_root(log_of(arms) / (time * arms));
    F least(kHuge);
    for (std::uint32_t arm = 0; arm < arms_; ++arm) least = smaller(first(arm), least);
    for (std::uint32_t arm = 0; arm < arms_; ++arm)
      scores.offer(arm, rate * (least - first(arm) - second(arm)));
  }

  const AgentView& agent_;
  std::uint32_t arms_;
  std::uint32_t banks_;
  Memory memory_;
  W own_;  ///< Where each run's bank begins.
};

}  // namespace rollcast::core
