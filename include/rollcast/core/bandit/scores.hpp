#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/maths.hpp>

namespace rollcast::core {

template <class W>
struct Pick {
  W arm;
  Float<W> chance;  ///< That the agent had of taking it.
};

/// What an agent thinks of each arm in a round, by which it takes one.
template <class Memory>
class Scores {
 public:
  using W = typename Memory::Word;
  using F = Float<W>;

  ROLLCAST_INLINE Scores(const Memory& memory, std::uint32_t arms) : memory_(memory), arms_(arms) {}

  [[nodiscard]] ROLLCAST_INLINE const Memory& memory() const { return memory_; }

  ROLLCAST_INLINE void offer(std::uint32_t arm, const F& score) const { memory_.set(arm, score); }

  /// Gives the highest scores a weight of 1, and the others none. Returns the sum of the weights.
  [[nodiscard]] ROLLCAST_INLINE F weigh_the_best() const {
    return weigh(
        [top = highest()](const F& sum, const F& score) { return plus_one_if(score == top, sum); });
  }

  /// The same, with the scores as the logarithms of the weights.
  [[nodiscard]] ROLLCAST_INLINE F weigh_exponentially() const {
    return weigh(
        [top = highest()](const F& sum, const F& score) { return sum + exp_of(score - top); });
  }

  /// The arm whose weight takes the running sum past `target`, which is below the whole sum.
  [[nodiscard]] ROLLCAST_INLINE W arm_at(const F& target) const {
    F later(0.0F);
    for (std::uint32_t i = 0; i + 1 < arms_; ++i) later = plus_one_if(target < memory_[i], later);
    return W(arms_ - 1) - whole_of(later);
  }

  /// As it is drawn: what it added to the running sum.
  [[nodiscard]] ROLLCAST_INLINE F weight_of(const W& arm) const {
    const Mask<W> is_first = arm == W(0U);
    return memory_.each(arm) -
           select(is_first, F(0.0F), memory_.each(select(is_first, arm, arm - W(1U))));
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE F highest() const {
    F top = memory_[0];
    for (std::uint32_t arm = 1; arm < arms_; ++arm) top = larger(memory_[arm], top);
    return top;
  }

  /// Replaces the scores by the running sum of the weights.
  template <class Add>
  [[nodiscard]] ROLLCAST_INLINE F weigh(const Add& add) const {
    F sum(0.0F);
    for (std::uint32_t arm = 0; arm < arms_; ++arm) {
      sum = add(sum, memory_[arm]);
      memory_.set(arm, sum);
    }
    return sum;
  }

  Memory memory_;
  std::uint32_t arms_;
};

}  // namespace rollcast::core
