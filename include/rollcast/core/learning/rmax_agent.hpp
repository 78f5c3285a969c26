#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/learning/views.hpp>
#include <rollcast/core/maths.hpp>

namespace rollcast::core {

/// What one run of R-max (Brafman and Tennenholtz, 2002) knows, and its plan.
///
/// A cell with an action that is still to be tried has the highest value there can be. So values
/// change only when a cell's last action becomes known, and only then does it plan.
class RMaxModel {
 public:
  ROLLCAST_INLINE RMaxModel(const LearnerView& view, std::uint32_t run)
      : view_(view), own_(view.rmax), memory_(view.of(run)) {}

  /// Fills the memory, which is all 0.
  ROLLCAST_INLINE void prepare(std::uint32_t instance) const {
    memory_[0] = bits_of(own_.finds_max_reward ? largest_reward(instance) : own_.max_reward);
    for (std::uint32_t cell = 0; cell < view_.sights.cells; ++cell) {
      for (std::uint32_t action = actions(); action-- > 0;) {
        if (view_.sights.offers(instance, cell, action)) {
          memory_[own_.trying + cell] = action;
        } else {
          row(cell, action)[kVisits] = kUnavailable;
        }
      }
    }
    if (own_.horizon > 0) return;
    for (std::uint32_t sight = 0; sight < view_.sights.count; ++sight) {
      memory_[own_.values + sight] = bits_of(endless_bound());
    }
  }

  /// Of a step from a cell that is not yet known. `successor` is kKnown if nothing follows.
  ROLLCAST_INLINE void learn(std::uint32_t cell, float reward, std::uint32_t successor) const {
    std::uint32_t& trying = memory_[own_.trying + cell];
    std::uint32_t* const tried = row(cell, trying);
    const float mean = float_with_bits(tried[kMeanReward]);
    tried[kMeanReward] = bits_of(mean + (reward - mean) / float_of(++tried[kVisits]));
    if (successor != RMaxView::kKnown) {
      std::uint32_t* entry = tried + kSuccessors;
      while (entry[1] > 0 && entry[0] != successor) entry += 2;
      entry[0] = successor;
      ++entry[1];
    }
    for (std::uint32_t turn = 0; turn < actions(); ++turn) {
      trying = trying + 1 == actions() ? 0 : trying + 1;
      if (row(cell, trying)[kVisits] < own_.visits) return;
    }
    trying = RMaxView::kKnown;
    if (own_.horizon > 0) return plan_backwards();
    plan_by_sweeps();
  }

 private:
  enum RowWord : std::uint8_t { kVisits, kMeanReward, kSuccessors };
  static constexpr std::uint32_t kUnavailable = ~0U;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t actions() const { return view_.sights.model.actions; }
  [[nodiscard]] ROLLCAST_INLINE float max_reward() const { return float_with_bits(memory_[0]); }
  [[nodiscard]] ROLLCAST_INLINE float discount() const {
    return max_reward() > 0 ? view_.discount : own_.discount_of_costs;
  }
  [[nodiscard]] ROLLCAST_INLINE bool known(std::uint32_t cell) const {
    return memory_[own_.trying + cell] == RMaxView::kKnown;
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t* row(std::uint32_t cell, std::uint32_t action) const {
    return memory_ + own_.rows + (std::size_t{cell} * actions() + action) * own_.row_words();
  }

  /// Noise is allowed three deviations.
  [[nodiscard]] ROLLCAST_INLINE float largest_reward(std::uint32_t instance) const {
    const ModelView& model = view_.sights.model;
    const std::uint32_t end = model.row_begin[model.first_row(instance + 1, 0, 0)];
    float largest = -kHuge;
    for (std::uint32_t i = model.row_begin[model.first_row(instance, 0, 0)]; i < end; ++i) {
      const float noise = model.deviation != nullptr ? 3 * model.deviation[i] : 0;
      largest = larger(largest, static_cast<float>(model.reward[i]) + noise);
    }
    return largest;
  }

  /// If every reward is a loss, the best is to end at once.
  [[nodiscard]] ROLLCAST_INLINE float endless_bound() const {
    return max_reward() > 0 ? max_reward() / (1 - discount()) : max_reward();
  }

  /// The value of a known cell when `next` follow. Writes the lowest best action to `plan`.
  [[nodiscard]] ROLLCAST_INLINE float back_up(std::uint32_t cell, const std::uint32_t* next,
                                              std::uint32_t& plan) const {
    const float scale = discount() / float_of(own_.visits);
    std::uint32_t chosen = kUnavailable;
    float best = 0;
    for (std::uint32_t action = 0; action < actions(); ++action) {
      const std::uint32_t* const tried = row(cell, action);
      if (tried[kVisits] == kUnavailable) continue;
      float sum = 0;
      for (std::uint32_t i = kSuccessors; i < own_.row_words() && tried[i + 1] > 0; i += 2) {
        sum += float_of(tried[i + 1]) * float_with_bits(next[tried[i]]);
      }
      const float q = float_with_bits(tried[kMeanReward]) + scale * sum;
      if (chosen == kUnavailable || q > best) {
        best = q;
        chosen = action;
      }
    }
    plan = chosen;
    return best;
  }

  ROLLCAST_INLINE void plan_backwards() const {
    const std::uint32_t sights = view_.sights.count;
    const auto layer = [&](std::uint32_t step) {
      return memory_ + own_.values + step % 2 * std::size_t{sights};
    };
    for (std::uint32_t sight = 0; sight < sights; ++sight) layer(own_.horizon)[sight] = 0;
    float bound = 0;
    for (std::uint32_t step = own_.horizon; step-- > 0;) {
      bound = max_reward() + discount() * larger(bound, 0.0F);
      for (std::uint32_t sight = 0; sight < sights; ++sight) {
        const std::uint32_t cell = step * view_.sights.per_step + sight;
        std::uint32_t& plan = memory_[own_.plan + step * sights + sight];
        layer(step)[sight] = bits_of(known(cell) ? back_up(cell, layer(step + 1), plan) : bound);
      }
    }
  }

  /// Knowing more only lowers the values, so the sweeps go on from the last ones.
  ROLLCAST_INLINE void plan_by_sweeps() const {
    constexpr float kRounding = 0x1p-22F;
    const auto size = [](float x) { return larger(x, -x); };
    std::uint32_t* const values = memory_ + own_.values;
    for (bool settled = false; !settled;) {
      settled = true;
      for (std::uint32_t cell = 0; cell < view_.sights.count; ++cell) {
        if (!known(cell)) continue;
        const float old = float_with_bits(values[cell]);
        const float value = smaller(back_up(cell, values, memory_[own_.plan + cell]), old);
        if (old - value > kRounding * larger(size(value), size(endless_bound()))) settled = false;
        values[cell] = bits_of(value);
      }
    }
  }

  const LearnerView& view_;
  const RMaxView& own_;
  std::uint32_t* memory_;
};

/// R-max in each lane. Lanes act together, and go one by one only while they have more to learn.
template <class W>
class RMaxAgent {
 public:
  ROLLCAST_INLINE RMaxAgent(const LearnerView& view, std::uint32_t run, bool /*weighs*/)
      : view_(view),
        run_(run),
        first_word_(LaneTraits<W>::generate([&](std::uint32_t i) { return i * view.words; })) {}

  ROLLCAST_INLINE static void prepare(const LearnerView& view, std::uint32_t run,
                                      std::uint32_t instance) {
    RMaxModel(view, run).prepare(instance);
  }

  [[nodiscard]] ROLLCAST_INLINE Intent<W> begin(const Occasion<W>& now) const {
    const W trying = read(view_.rmax.trying, now.cell);
    const W place =
        view_.rmax.horizon > 0 ? now.age * W(view_.sights.count) + now.sight : now.sight;
    return {select(trying == W(RMaxView::kKnown), read(view_.rmax.plan, place), trying),
            Float<W>(1.0F)};
  }

  [[nodiscard]] ROLLCAST_INLINE Intent<W> advance(const W& /*action*/, const Experience<W>& step,
                                                  const Occasion<W>& next,
                                                  const Mask<W>& active) const {
    const Mask<W> learns =
        unless(active, read(view_.rmax.trying, step.cell) == W(RMaxView::kKnown));
    if (any(learns)) {
      constexpr std::uint32_t kLanes = LaneTraits<W>::kCount;
      std::uint32_t cell[kLanes];
      std::uint32_t reward[kLanes];
      std::uint32_t successor[kLanes];
      store(cell, select(learns, step.cell, W(RMaxView::kKnown)));
      store(reward, step.reward);
      store(successor, select(step.stops, W(RMaxView::kKnown), step.next_sight));
      ROLLCAST_DO_NOT_UNROLL
      for (std::uint32_t i = 0; i < kLanes; ++i) {
        if (cell[i] == RMaxView::kKnown) continue;
        RMaxModel(view_, run_ + i).learn(cell[i], float_with_bits(reward[i]), successor[i]);
      }
    }
    return begin(next);
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE W read(std::uint32_t array, const W& index) const {
    return gather(view_.of(run_) + array, first_word_ + index);
  }

  const LearnerView& view_;
  std::uint32_t run_;
  W first_word_;
};

}  // namespace rollcast::core
