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
    sums_ = Sums::at(launch_.sums, run_);
    // The next round is always on show, for a caller who chooses the arms.
    bool stale = launch_.starts;
    for (std::uint32_t number = 0;; ++number) {
      if (stale) problem_.present(launch_.first_round + number);
      if (number == launch_.rounds) break;
      play_round(number);
      stale = launch_.bandit.contexts != 1;
    }
    if (tallies_tell_all()) sums_ = sums_of_tallies();
    sums_.write(launch_.sums, run_);
    show();
  }

 private:
  static constexpr std::uint32_t kNotANumber = 0x7FC00000;

  struct Sums {
    Real<W> pseudo_regret;
    Real<W> reward;
    Real<W> best_reward;
    W best_pulls;

    ROLLCAST_INLINE static Sums at(const detail::BanditSums& all, std::uint32_t run) {
      Sums sums;
      load(sums.pseudo_regret, all.pseudo_regret + run);
      load(sums.reward, all.reward + run);
      load(sums.best_reward, all.best_reward + run);
      load(sums.best_pulls, all.best_pulls + run);
      return sums;
    }

    ROLLCAST_INLINE void add(const Sums& more) {
      *this = {pseudo_regret + more.pseudo_regret, reward + more.reward,
               best_reward + more.best_reward, best_pulls + more.best_pulls};
    }

    ROLLCAST_INLINE void write(const detail::BanditSums& all, std::uint32_t run) const {
      store(all.pseudo_regret + run, pseudo_regret);
      store(all.reward + run, reward);
      store(all.best_reward + run, best_reward);
      store(all.best_pulls + run, best_pulls);
    }
  };

  ROLLCAST_INLINE static Real<W> widened(const F& x) { return real_from_float_bits(bits_of(x)); }

  [[nodiscard]] ROLLCAST_INLINE W bank() const {
    return launch_.layout.banks > 1 ? problem_.context() : W(0U);
  }

  [[nodiscard]] ROLLCAST_INLINE TabularAgent<Memory> tabular() const {
    return {launch_.agent, launch_.bandit, launch_.layout, memory_, bank()};
  }

  [[nodiscard]] ROLLCAST_INLINE LinearAgent<Memory> linear() const {
    return {launch_.agent, launch_.bandit, launch_.layout, memory_};
  }

  /// Whether the sums follow from each arm's pulls and wins, so that rounds need not add to them.
  [[nodiscard]] ROLLCAST_INLINE bool tallies_tell_all() const {
    return launch_.agent.is_tabular() && launch_.bandit.contexts == 1 && !launch_.bandit.gaussian;
  }

  [[nodiscard]] ROLLCAST_INLINE Sums sums_of_tallies() const {
    const std::uint32_t arms = launch_.bandit.arms;
    const F best = problem_.best_mean();
    Sums sums{Real<W>(0.0), Real<W>(0.0), Real<W>(0.0), W(0U)};
    for (std::uint32_t arm = 0; arm < arms; ++arm) {
      const W pulls = memory_.word(kPulls * arms + arm);
      const F mean = problem_.means()[arm];
      sums.add({real_of(pulls) * widened(best - mean), real_of(memory_.word(kPaid * arms + arm)),
                real_of(pulls) * widened(best), select(mean == best, pulls, W(0U))});
    }
    return sums;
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

    const F mean = problem_.mean_of(pick.arm);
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
    if (!tallies_tell_all()) {
      sums_.add({widened(regret), widened(reward), widened(best), select(is_best, W(1U), W(0U))});
    }
    if (may_refuse) return;

    if (agent.is_tabular()) return tabular().learn(pick, reward);
    const W pulls = memory_.template fields<1>(pick.arm, launch_.bandit.arms).word[kPulls];
    memory_.set_fields(pick.arm, launch_.bandit.arms, Fields<W, 1>{{pulls + W(1U)}});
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
    if (!weighs && launch_.record.propensity == nullptr) return {arm, F(1.0F)};  // Never read.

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
        pulls = pulls + memory_.word(own * arms + arm);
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
  Sums sums_;
};

}  // namespace rollcast::core
