#pragma once

#include <cstdint>

#include <rollcast/core/bandit/beta_trial.hpp>
#include <rollcast/core/bandit/run_draws.hpp>
#include <rollcast/core/bandit/run_memory.hpp>
#include <rollcast/core/bandit/scores.hpp>
#include <rollcast/core/bandit/views.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>

namespace rollcast::core {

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
///   Beta Thompson: the spreads of the two shapes;
///   EXP3: the sum of the estimated losses, and what rounding took from it.
template <class Memory>
class TabularAgent {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  ROLLCAST_INLINE TabularAgent(const AgentView& agent, const BanditView& bandit,
                               const RunLayout& layout, const Memory& memory, const W& bank)
      : agent_(agent),
        gaussian_(bandit.gaussian),
        arms_(bandit.arms),
        banks_(layout.banks),
        table_(memory),
        visits_(memory.from(layout.visits)),
        statistics_(memory.from(layout.statistics)),
        bank_(bank) {}

  /// The memory is 0 at first.
  ROLLCAST_INLINE void start() const {
    if (agent_.kind == AgentKind::kExp3) return;
    Pair<float> untried{agent_.kind == AgentKind::kGreedy ? agent_.initial : kHuge, 0};
    if (agent_.kind == AgentKind::kBetaThompson)
      untried = {spread_of_shape(1.0F), spread_of_shape(1.0F)};
    for (std::uint32_t row = 0; row < rows(); ++row) {
      field(kFirst).set(row, F(untried.first));
      field(kSecond).set(row, F(untried.second));
    }
  }

  ROLLCAST_INLINE void score(const RunDraws<W>& draws, std::uint32_t round,
                             const Scores<Memory>& scores) const {
    for (std::uint32_t arm = 0; banks_ > 1 && arm < arms_; ++arm) {
      const W row = bank_ * W(arms_) + W(arm);
      statistics_.set(arm, field(kFirst).each(row));
      statistics_.set(arms_ + arm, field(kSecond).each(row));
    }
    switch (agent_.kind) {
      case AgentKind::kUcb: {
        const F bonus = agent_.scale * confidence(round);
        for (std::uint32_t arm = 0; arm < arms_; ++arm)
          scores.offer(arm, multiply_add(bonus, second(arm), first(arm)));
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

  ROLLCAST_INLINE void learn(const Pick<W>& pick, const F& reward) const {
    const W row = banks_ > 1 ? bank_ * W(arms_) + pick.arm : pick.arm;
    const Fields<W, 2> before = table_.template fields<2>(row, rows());
    const W pulls = before.word[kPulls] + W(1U);
    const W paid = gaussian_ ? add_to_sum(row, before.word[kPaid], reward)
                             : before.word[kPaid] + whole_of(reward);
    Pair<F> kept;
    if (agent_.kind == AgentKind::kExp3) {
      Compensated<F> losses{field(kFirst).each(row), field(kSecond).each(row)};
      losses.add((1.0F - reward) / pick.chance);
      kept = {losses.value, losses.lost};
    } else if (agent_.kind == AgentKind::kBetaThompson) {
      kept = {spread_of_shape(1.0F + float_of(paid)),
              spread_of_shape(1.0F + float_of(pulls - paid))};
    } else {
      const F sum = gaussian_ ? float_with_bits(paid) : float_of(paid);
      kept = {sum / float_of(pulls), 1.0F / square_root(float_of(pulls))};
    }
    table_.set_fields(row, rows(),
                      Fields<W, 4>{{pulls, paid, bits_of(kept.first), bits_of(kept.second)}});
    if (banks_ > 1) visits_.set_each(bank_, float_with_bits(visits() + W(1U)));
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t rows() const { return banks_ * arms_; }
  [[nodiscard]] ROLLCAST_INLINE Memory field(ArmField which) const {
    return table_.from(which * rows());
  }
  [[nodiscard]] ROLLCAST_INLINE F first(std::uint32_t arm) const { return statistics_[arm]; }
  [[nodiscard]] ROLLCAST_INLINE F second(std::uint32_t arm) const {
    return statistics_[arms_ + arm];
  }
  [[nodiscard]] ROLLCAST_INLINE W visits() const { return bits_of(visits_.each(bank_)); }

  [[nodiscard]] ROLLCAST_INLINE W add_to_sum(const W& row, const W& before, const F& reward) const {
    const Memory lost = field(kPaidLost);
    Compensated<F> sum{float_with_bits(before),
                       float_with_bits(lost.template fields<1>(row, rows()).word[0])};
    sum.add(reward);
    lost.set_fields(row, rows(), Fields<W, 1>{{bits_of(sum.lost)}});
    return bits_of(sum.value);
  }

  [[nodiscard]] ROLLCAST_INLINE F confidence(std::uint32_t round) const {
    if (banks_ > 1) return confidence_after(float_of(visits()));
    // With one bank it is the same for all runs, so each lane works it out for another round.
    constexpr std::uint32_t kLanes = LaneTraits<W>::kCount;
    if (round % kLanes == 0) {
      const W rounds = LaneTraits<W>::generate([&](std::uint32_t lane) { return round + lane; });
      visits_.set(0, confidence_after(float_of(rounds)));
    }
    return visits_.of_lane(0, round % kLanes);
  }

  /// Scores some arms from `begin` on by the odds of a Beta draw. Few trials are in doubt, so each
  /// run goes back to its own that are, whichever arms they belong to.
  ROLLCAST_INLINE void score_betas(const RunDraws<W>& draws, std::uint32_t round,
                                   std::uint32_t begin, const Scores<Memory>& scores) const {
    const std::uint32_t count = arms_ - begin < kBetasAtATime ? arms_ - begin : kBetasAtATime;
    const Memory odds = scores.memory().from(begin);
    const Memory trials = scores.memory().from(arms_ + 1);
    for (std::uint32_t i = 0; i < count; i += 2) {
      const Quad<W> words = draws.block(Purpose::kPosterior, W(round), W(begin + i), W(0U));
      trials.set_word(i, words.word[0]);
      trials.set_word(count + i, words.word[1]);
      if (i + 1 == count) break;
      trials.set_word(i + 1, words.word[2]);
      trials.set_word(count + i + 1, words.word[3]);
    }
    W doubts(0U);
    for (std::uint32_t i = 0; i < count; ++i) {
      const BetaTrial<W> trial(first(begin + i), second(begin + i), trials.word(i),
                               trials.word(count + i));
      scores.offer(begin + i, trial.odds());
      doubts = select(trial.surely_passes(), doubts, doubts | W(1U << i));
    }
    for (W attempt(0U); nonzero(doubts); attempt = attempt + W(1U)) {
      const W lowest = doubts & (W(0U) - doubts);
      const Mask<W> settled = doubts == W(0U);
      const W i = select(settled, W(0U), (bits_of(float_of(lowest)) >> 23U) - W(127U));
      const Quad<W> words = draws.block(Purpose::kRetry, W(round), W(begin), attempt);
      const Fields<W, 2> shapes = statistics_.template fields<2>(W(begin) + i, arms_);
      const auto trial_of = [&](const W* pair) {
        return BetaTrial<W>(float_with_bits(shapes.word[0]), float_with_bits(shapes.word[1]),
                            pair[0], pair[1]);
      };
      const BetaTrial<W> doubted = trial_of(trials.template fields<2>(i, count).word);
      const Mask<W> stands = either(settled, doubted.passes(words.word[2]));
      const BetaTrial<W> next = trial_of(words.word);
      // Those that stand write to a spare row.
      odds.set_fields(select(stands, W(count), i), count + 1, Fields<W, 1>{{bits_of(next.odds())}});
      const Mask<W> done = either(stands, next.surely_passes());
      doubts = select(done, doubts - lowest, doubts);
      if (any(unless(W(0U) < lowest, done)))
        trials.set_fields(i, count, Fields<W, 2>{{words.word[0], words.word[1]}});
    }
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
  bool gaussian_;
  std::uint32_t arms_;
  std::uint32_t banks_;
  Memory table_;
  Memory visits_;
  Memory statistics_;
  W bank_;
};

}  // namespace rollcast::core
