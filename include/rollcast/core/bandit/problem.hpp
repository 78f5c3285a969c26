#pragma once

#include <cstdint>

#include <rollcast/core/bandit/run_draws.hpp>
#include <rollcast/core/bandit/run_memory.hpp>
#include <rollcast/core/bandit/views.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>

namespace rollcast::core {

template <class Memory>
ROLLCAST_INLINE auto dot(const Memory& a, const Memory& b, std::uint32_t size) {
  typename Memory::F sum(0.0F);
  for (std::uint32_t i = 0; i < size; ++i) sum = multiply_add(a[i], b[i], sum);
  return sum;
}

/// The environment of some runs. It keeps the means and the features of the round in their memory.
/// What a run draws of a context is drawn again at each visit, and so takes no room.
template <class Memory>
class Problem {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  ROLLCAST_INLINE Problem(const BanditView& bandit, const RunLayout& layout, const Memory& memory,
                          const RunDraws<W>& draws)
      : bandit_(bandit),
        layout_(layout),
        memory_(memory),
        draws_(draws),
        outcomes_(memory.from(layout.words)),
        contexts_(memory.from(layout.words + 4)) {}

  [[nodiscard]] ROLLCAST_INLINE Memory means() const { return memory_.from(layout_.means); }
  [[nodiscard]] ROLLCAST_INLINE F mean_of(const W& arm) const {
    return float_with_bits(means().template fields<1>(arm, bandit_.arms).word[0]);
  }
  [[nodiscard]] ROLLCAST_INLINE Memory features() const { return memory_.from(layout_.features); }
  [[nodiscard]] ROLLCAST_INLINE W context() const { return memory_.word(layout_.round); }
  [[nodiscard]] ROLLCAST_INLINE F best_mean() const { return memory_[layout_.round + 1]; }
  /// The lowest of those that tie.
  [[nodiscard]] ROLLCAST_INLINE W best_arm() const { return memory_.word(layout_.round + 2); }

  /// Unless theta is given, it is a random unit vector.
  ROLLCAST_INLINE void start() const {
    if (!bandit_.linear) return;
    const Memory theta = memory_.from(layout_.theta);
    fill(theta, bandit_.theta, bandit_.dimension, W(0U), Purpose::kGenerate, true, 1);
    if (bandit_.theta != nullptr) return;
    const F length = larger(square_root(dot(theta, theta, bandit_.dimension)), F(1e-30F));
    for (std::uint32_t i = 0; i < bandit_.dimension; ++i) theta.set(i, theta[i] / length);
  }

  ROLLCAST_INLINE void present(std::uint32_t round) {
    const W context = context_of(round);
    fill(features(), bandit_.features, bandit_.feature_count(), context, Purpose::kFeatures, true,
         1 / square_root(static_cast<float>(bandit_.dimension > 0 ? bandit_.dimension : 1)));
    if (!bandit_.linear)
      fill(means(), bandit_.means, bandit_.arms, context, Purpose::kGenerate, bandit_.gaussian, 1);

    F best(-kHuge);
    W best_arm(0U);
    for (std::uint32_t arm = 0; arm < bandit_.arms; ++arm) {
      if (bandit_.linear) {
        means().set(arm, dot(memory_.from(layout_.theta), features().from(arm * bandit_.dimension),
                             bandit_.dimension));
      }
      best_arm = select(best < means()[arm], W(arm), best_arm);
      best = larger(means()[arm], best);
    }
    memory_.set_word(layout_.round, context);
    memory_.set(layout_.round + 1, best);
    memory_.set_word(layout_.round + 2, best_arm);
  }

  /// The round's one draw serves whichever arm is pulled, so agents meet the same luck.
  [[nodiscard]] ROLLCAST_INLINE F reward(const F& mean, std::uint32_t round) {
    const W luck = outcomes_.of(draws_, round, bandit_.gaussian);
    if (bandit_.gaussian) return mean + bandit_.deviation * float_with_bits(luck);
    return select(coin_from(luck, mean), F(1.0F), F(0.0F));
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE W context_of(std::uint32_t round) {
    if (bandit_.sequence != nullptr) return W(bandit_.sequence[round % bandit_.sequence_length]);
    if (bandit_.contexts == 0) return W(round);
    return multiply_high(contexts_.of(draws_, round), W(bandit_.contexts));
  }

  /// Writes `count` numbers: row `context` of `given`, or else drawn and scaled.
  ROLLCAST_INLINE void fill(const Memory& to, const std::uint32_t* given, std::uint32_t count,
                            const W& context, Purpose purpose, bool normal, float scale) const {
    if (given == nullptr) {
      draws_.for_each(purpose, context, count, normal,
                      [&](std::uint32_t i, const F& x) { to.set(i, x * scale); });
      return;
    }
    const W first = context * W(count);
    for (std::uint32_t i = 0; i < count; ++i) to.set_word(i, gather(given + i, first));
  }

  const BanditView& bandit_;
  const RunLayout& layout_;
  Memory memory_;
  RunDraws<W> draws_;
  RoundWords<Memory, Purpose::kOutcome> outcomes_;
  RoundWords<Memory, Purpose::kReset> contexts_;
};

}  // namespace rollcast::core
