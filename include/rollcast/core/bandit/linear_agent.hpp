#pragma once

#include <cstdint>

#include <rollcast/core/bandit/problem.hpp>
#include <rollcast/core/bandit/run_draws.hpp>
#include <rollcast/core/bandit/run_memory.hpp>
#include <rollcast/core/bandit/scores.hpp>
#include <rollcast/core/bandit/views.hpp>
#include <rollcast/core/config.hpp>

namespace rollcast::core {

/// A ridge regression, held as A = R' D R with R unit upper triangular, and z = R theta.
/// Unlike an inverse that is updated in place, D can only grow, so A stays positive definite.
struct RidgeLayout {
  std::uint32_t dimension;

  /// R's entries above the diagonal go column by column, and z is its last column.
  [[nodiscard]] ROLLCAST_INLINE static std::uint32_t column(std::uint32_t k) {
    return k * (k - 1) / 2;
  }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t z() const { return column(dimension); }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t diagonal() const { return z() + dimension; }
  /// What rounding took from each of the above lies this much further on.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t lost() const { return diagonal() + dimension; }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t inverse_diagonal() const { return 2 * lost(); }
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t size() const {
    return inverse_diagonal() + dimension;
  }
};

/// LinUCB and linear Thompson sampling: one regression on each arm's features, or one for each arm
/// on the context's.
template <class Memory>
class LinearAgent {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  ROLLCAST_INLINE LinearAgent(const AgentView& agent, const BanditView& bandit,
                              const RunLayout& layout, const Memory& memory)
      : agent_(agent),
        arms_(bandit.arms),
        shared_(bandit.linear),
        ridge_{bandit.dimension},
        models_(memory.from(layout.model)),
        features_(memory.from(layout.features)),
        solved_(memory.from(layout.scratch)),
        gains_(solved_.from(bandit.dimension)) {}

  /// The memory is 0 at first.
  ROLLCAST_INLINE void start() const {
    for (std::uint32_t arm = 0; arm < (shared_ ? 1 : arms_); ++arm) {
      for (std::uint32_t i = 0; i < ridge_.dimension; ++i) {
        model_of(arm).set(ridge_.diagonal() + i, F(agent_.initial));
        model_of(arm).set(ridge_.inverse_diagonal() + i, F(1 / agent_.initial));
      }
    }
  }

  ROLLCAST_INLINE void score(const RunDraws<W>& draws, std::uint32_t round,
                             const Scores<Memory>& scores) const {
    for (std::uint32_t arm = 0; arm < arms_; ++arm) {
      const Memory x = features_.from(shared_ ? arm * ridge_.dimension : 0);
      if (agent_.kind == AgentKind::kLinUcb) {
        scores.offer(arm, upper_bound(model_of(arm), x));
      } else if (shared_) {
        if (arm == 0) draw_theta(draws, round);
        scores.offer(arm, dot(solved_, x, ridge_.dimension));
      } else {
        // Only this arm's score needs its theta, so one normal draw stands for all of them.
        const Quad<W> words = draws.block(Purpose::kPosterior, W(round), W(arm), W(0U));
        scores.offer(arm, upper_bound(model_of(arm), x, normal_from(words.word[0], words.word[1])));
      }
    }
  }

  /// Adds a row to the regression, by Gentleman's (1973) rotations without square roots.
  ROLLCAST_INLINE void learn(const W& arm, const F& reward) const {
    const std::uint32_t dimension = ridge_.dimension;
    const Bank<Memory> model{models_, !shared_, shared_ ? W(0U) : arm * W(ridge_.size())};
    const auto add = [&](std::uint32_t entry, const F& before, const F& amount) {
      Compensated<F> sum{before, model[ridge_.lost() + entry]};
      sum.add(amount);
      model.set(entry, sum.value);
      model.set(ridge_.lost() + entry, sum.lost);
      return sum.value;
    };
    F weight(1.0F);
    for (std::uint32_t k = 0; k <= dimension; ++k) {
      F x = reward;
      if (k < dimension) x = shared_ ? features_.each(arm * W(dimension) + W(k)) : features_[k];
      for (std::uint32_t i = 0; i < k; ++i) {
        const F entry = model[RidgeLayout::column(k) + i];
        x = x - solved_[i] * entry;
        add(RidgeLayout::column(k) + i, entry, gains_[i] * x);
      }
      if (k == dimension) break;
      const F before = model[ridge_.diagonal() + k];
      const F inverse = 1.0F / add(ridge_.diagonal() + k, before, weight * x * x);
      model.set(ridge_.inverse_diagonal() + k, inverse);
      solved_.set(k, x);
      gains_.set(k, weight * x * inverse);
      weight = weight * (before * inverse);
    }
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE Memory model_of(std::uint32_t arm) const {
    return models_.from(shared_ ? 0 : arm * ridge_.size());
  }

  /// theta x + scale x `widths` x sqrt(x A^-1 x)
  [[nodiscard]] ROLLCAST_INLINE F upper_bound(const Memory& model, const Memory& x,
                                              const F& widths = F(1.0F)) const {
    F mean(0.0F);
    F variance(0.0F);
    for (std::uint32_t k = 0; k < ridge_.dimension; ++k) {
      const F solved = x[k] - dot(solved_, model.from(RidgeLayout::column(k)), k);
      solved_.set(k, solved);
      mean = multiply_add(solved, model[ridge_.z() + k], mean);
      variance = multiply_add(solved * solved, model[ridge_.inverse_diagonal() + k], variance);
    }
    return mean + agent_.scale * widths * square_root(variance);
  }

  /// Leaves a draw from N(theta, scale^2 A^-1) in `solved_`.
  ROLLCAST_INLINE void draw_theta(const RunDraws<W>& draws, std::uint32_t round) const {
    draws.for_each(Purpose::kPosterior, W(round), ridge_.dimension, true,
                   [&](std::uint32_t k, const F& normal) {
                     solved_.set(k, models_[ridge_.z() + k] +
                                        agent_.scale * normal *
                                            square_root(models_[ridge_.inverse_diagonal() + k]));
                   });
    for (std::uint32_t k = ridge_.dimension; k-- > 1;) {
      const F known = solved_[k];
      for (std::uint32_t i = 0; i < k; ++i)
        solved_.set(i, solved_[i] - models_[RidgeLayout::column(k) + i] * known);
    }
  }

  const AgentView& agent_;
  std::uint32_t arms_;
  bool shared_;
  RidgeLayout ridge_;
  Memory models_;
  Memory features_;
  Memory solved_;
  Memory gains_;
};

}  // namespace rollcast::core
