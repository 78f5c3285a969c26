#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/bandit/linear_agent.hpp>
#include <rollcast/core/bandit/problem.hpp>
#include <rollcast/core/bandit/scores.hpp>
#include <rollcast/core/bandit/tabular_agent.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/detail/bandit_launch.hpp>

namespace rollcast::core {

/// The runs of one lane type during a launch: a CUDA thread's, or a SIMD group's.
template <class Memory>
class BanditRuns {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  /// Takes up the runs from number `run` on.
  ROLLCAST_INLINE BanditRuns(const detail::BanditLaunch& launch, std::uint32_t run,
                             const Memory& memory)
      : launch_(launch),
        run_(run),
        memory_(memory),
        draws_{launch.key, Stream<W>::open(launch.key, 0, launch.who.members<W>(run).name)},
        problem_(launch.bandit, launch.layout, memory, draws_),
        choices_(memory.from(launch.layout.words + 8)),
        coins_(memory.from(launch.layout.words + 12)) {}

  ROLLCAST_INLINE void play() {
    if (launch_.starts) start();
    const detail::BanditSums& sums = launch_.sums;
    load(pseudo_regret_, sums.pseudo_regret + run_);
    load(reward_, sums.reward + run_);
    load(best_reward_, sums.best_reward + run_);
    load(best_pulls_, sums.best_pulls + run_);
    // The next round is always on show, for a caller who chooses the arms.
    bool stale = launch_.starts;
    for (std::uint32_t number = 0;; ++number) {
      if (stale) problem_.present(launch_.first_round + number);
      if (number == launch_.rounds) break;
      play_round(number);
      stale = launch_.bandit.contexts != 1;
    }
    store(sums.pseudo_regret + run_, pseudo_regret_);
    store(sums.reward + run_, reward_);
    store(sums.best_reward + run_, best_reward_);
    store(sums.best_pulls + run_, best_pulls_);
    show();
  }

 private:
  static constexpr std::uint32_t kNotANumber = 0x7FC00000;

  [[nodiscard]] ROLLCAST_INLINE W bank() const {
    return launch_.layout.banks > 1 ? problem_.context() : W(0U);
  }

  [[nodiscard]] ROLLCAST_INLINE TabularAgent<Memory> tabular() const {
    return {launch_.agent, launch_.bandit.arms, launch_.layout.banks,
            memory_.from(launch_.layout.statistics), bank()};
  }

  [[nodiscard]] ROLLCAST_INLINE LinearAgent<Memory> linear() const {
    return {launch_.agent, launch_.bandit, launch_.layout, memory_};
  }

  ROLLCAST_INLINE void start() const {
    problem_.start();
    if (launch_.agent.is_tabular()) tabular().start();
    if (launch_.agent.is_linear()) linear().start();
  }

  ROLLCAST_INLINE void play_round(std::uint32_t number) {
    const std::uint32_t round = launch_.first_round + number;
    const AgentView& agent = launch_.agent;
    Pick<W> pick = choose(round);
    const Mask<W> refused = W(launch_.bandit.arms - 1) < pick.arm;
    const bool may_refuse = agent.kind == AgentKind::kGiven;
    if (may_refuse) {
      const W before = read<W>(launch_.refused + run_);
      store(launch_.refused + run_, select(both(refused, before == W(0U)), pick.arm, before));
      pick.arm = select(refused, problem_.best_arm(), pick.arm);
    }

    const F mean = problem_.means().each(pick.arm);
    F best = problem_.best_mean();
    F reward = problem_.reward(mean, round);
    const F regret = best - mean;
    Mask<W> is_best = mean == best;
    keep(number, pick,
         may_refuse ? select(refused, float_with_bits(W(kNotANumber)), reward) : reward, regret);
    if (may_refuse) {
      best = select(refused, F(0.0F), best);
      reward = select(refused, F(0.0F), reward);
      is_best = unless(is_best, refused);
    }
    pseudo_regret_ = pseudo_regret_ + real_from_float_bits(bits_of(regret));
    reward_ = reward_ + real_from_float_bits(bits_of(reward));
    best_reward_ = best_reward_ + real_from_float_bits(bits_of(best));
    best_pulls_ = best_pulls_ + select(is_best, W(1U), W(0U));
    if (may_refuse) return;

    const W own = launch_.layout.banks > 1 ? bank() * W(launch_.bandit.arms) + pick.arm : pick.arm;
    ArmTally<W> tally = ArmTally<W>::from(memory_.quad(own));
    tally.pulls = tally.pulls + W(1U);
    tally.sum.add(reward);
    memory_.set_quad(own, tally.words());
    if (agent.is_tabular()) tabular().learn(pick, reward, tally);
    if (agent.is_linear()) linear().learn(pick.arm, reward);
  }

  [[nodiscard]] ROLLCAST_INLINE Pick<W> choose(std::uint32_t round) {
    const AgentView& agent = launch_.agent;
    const std::uint32_t arms = launch_.bandit.arms;
    if (agent.kind == AgentKind::kGiven) return {read<W>(agent.arms + run_), F(1.0F)};
    if (agent.kind == AgentKind::kFixed) {
      return {gather(agent.arms, agent.arm_count > 1 ? problem_.context() : W(0U)), F(1.0F)};
    }
    const auto word = [&] { return choices_.of(draws_, round); };
    if (agent.kind == AgentKind::kUniform)
      return {multiply_high(word(), W(arms)), F(1 / float_of(arms))};

    const Scores<Memory> scores(memory_.from(launch_.layout.scores), arms);
    if (agent.is_linear()) {
      linear().score(draws_, round, scores);
    } else {
      tabular().score(draws_, round, scores);
    }
    const bool weighs = agent.kind == AgentKind::kExp3;
    const F total = weighs ? scores.weigh_exponentially() : scores.weigh_the_best();
    F target(0.0F);
    if (weighs) {
      target = uniform_from(word()) * total;
    } else if (any(F(1.0F) < total)) {
      target = float_of(multiply_high(word(), whole_of(total)));
    }
    W arm = scores.arm_at(target);
    if (agent.explore > 0) {
      const Mask<W> explores = coin_from(coins_.of(draws_, round), F(agent.explore));
      if (any(explores)) arm = select(explores, multiply_high(word(), W(arms)), arm);
    }
    if (!weighs && launch_.record.propensity == nullptr)
      return {arm, total};  // Its chance is not read.
    return {arm,
            (1 - agent.explore) * scores.weight_of(arm) / total + agent.explore / float_of(arms)};
  }

  ROLLCAST_INLINE void keep(std::uint32_t number, const Pick<W>& pick, const F& reward,
                            const F& regret) const {
    const detail::BanditRecord& to = launch_.record;
    if (to.reward == nullptr) return;
    const std::size_t at = std::size_t{number} * launch_.who.envs + run_;
    store_as(to.reward + at, bits_of(reward));
    store_as(to.pseudo_regret + at, bits_of(regret));
    store(to.best_arm + at, problem_.best_arm());
    if (to.context != nullptr) store(to.context + at, problem_.context());
    if (to.arm != nullptr) store(to.arm + at, pick.arm);
    if (to.propensity != nullptr) store_as(to.propensity + at, bits_of(pick.chance));
  }

  /// Writes `word(i)`, for each i below `count`, as [run][i].
  template <class T, class Word>
  ROLLCAST_INLINE void write_rows(T* to, std::uint32_t count, const Word& word) const {
    for (std::uint32_t i = 0; to != nullptr && i < count; ++i) {
      for_each_lane(word(i), [&](std::uint32_t lane, std::uint32_t bits) {
        to[std::size_t{run_ + lane} * count + i] = bits_as<T>(bits);
      });
    }
  }

  ROLLCAST_INLINE void show() const {
    const detail::BanditOutlook& to = launch_.outlook;
    const std::uint32_t arms = launch_.bandit.arms;
    if (to.context != nullptr) store(to.context + run_, problem_.context());
    write_rows(to.features, launch_.bandit.feature_count(),
               [&](std::uint32_t i) { return problem_.features().word(i); });
    write_rows(to.means, arms, [&](std::uint32_t arm) { return problem_.means().word(arm); });
    write_rows(to.pulls, arms, [&](std::uint32_t arm) {
      W pulls(0U);
      for (std::uint32_t own = 0; own < launch_.layout.banks; ++own)
        pulls = pulls + memory_.quad(W(own * arms + arm)).word[0];
      return pulls;
    });
  }

  const detail::BanditLaunch& launch_;
  std::uint32_t run_;
  Memory memory_;
  RunDraws<W> draws_;
  Problem<Memory> problem_;
  RoundWords<Memory, Purpose::kAction> choices_;
  RoundWords<Memory, Purpose::kCoin> coins_;
  Real<W> pseudo_regret_;
  Real<W> reward_;
  Real<W> best_reward_;
  W best_pulls_;
};

}  // namespace rollcast::core
