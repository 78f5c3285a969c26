#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/learning/views.hpp>

namespace rollcast::core {

/// The bits of Q for an action that is unavailable: -infinity.
inline constexpr std::uint32_t kNoQ = 0xFF800000;

/// Epsilon-greedy Q-learning or SARSA, with a table for each lane. Ties are broken at random.
template <class W>
class TdAgent {
 public:
  using F = Float<W>;

  /// For the runs from number `run` on. Without `weighs`, it leaves propensities alone.
  ROLLCAST_INLINE TdAgent(const LearnerView& view, std::uint32_t run, bool weighs)
      : view_(view),
        table_(view.of(run)),
        first_quad_(LaneTraits<W>::generate([&](std::uint32_t i) { return i * (view.words / 4); })),
        weighs_(weighs) {}

  /// Fills one run's memory, which is all 0.
  ROLLCAST_INLINE static void prepare(const LearnerView& view, std::uint32_t run,
                                      std::uint32_t instance) {
    std::uint32_t* q = view.of(run);
    for (std::uint32_t cell = 0; cell < view.sights.cells; ++cell) {
      for (std::uint32_t action = 0; action < 4 * view.td.quads; ++action) {
        *q++ = view.sights.offers(instance, cell, action) ? bits_of(view.td.initial) : kNoQ;
      }
    }
  }

  [[nodiscard]] ROLLCAST_INLINE Intent<W> begin(const Occasion<W>& now) const {
    return choose(Row(*this, now.cell), now).intent;
  }

  /// Learns from the step of `action` in the `active` lanes, and chooses the next. One read of Q
  /// serves both, unless a lane was truncated.
  [[nodiscard]] ROLLCAST_INLINE Intent<W> advance(const W& action, const Experience<W>& step,
                                                  const Occasion<W>& next,
                                                  const Mask<W>& active) const {
    const Mask<W> truncated = unless(next.begins, step.stops);
    const Mask<W> stays = next.cell == step.cell;
    Row row(*this, select(truncated, step.next_cell, next.cell));
    const bool sarsa = view_.td.on_policy;
    const Choice ahead = sarsa ? choose(row, next) : Choice{.value = row.best()};
    const F future = select(step.stops, F(0.0F), ahead.value * view_.discount);
    const F q = update(step, action, float_with_bits(step.reward) + future, active);

    // SARSA takes the very action that it learned from, unless the episode is over.
    if (sarsa && !any(either(truncated, both(next.begins, stays)))) return ahead.intent;
    if (any(truncated)) {
      row = Row(*this, next.cell);
    } else {
      row.set(stays, action, q);
    }
    const Intent<W> fresh = choose(row, next).intent;
    if (!sarsa) return fresh;
    return {select(next.begins, fresh.action, ahead.intent.action),
            select(next.begins, fresh.propensity, ahead.intent.propensity)};
  }

 private:
  struct Choice {
    Intent<W> intent;
    F value;
  };

  /// The Q of one cell in each lane. Its first four stay in registers.
  class Row {
   public:
    ROLLCAST_INLINE Row(const TdAgent& agent, const W& cell)
        : table_(agent.table_),
          quads_(agent.view_.td.quads),
          first_(agent.first_quad_ + cell * W(quads_)),
          front_(gather_quad(table_, first_, 4)) {}

    /// Calls `visit(action, q)` for each action in turn.
    template <class Visit>
    ROLLCAST_INLINE void for_each(const Visit& visit) const {
      const auto four = [&](std::uint32_t action, const Quad<W>& q) {
        ROLLCAST_UNROLL
        for (std::uint32_t i = 0; i < 4; ++i) visit(action + i, float_with_bits(q.word[i]));
      };
      four(0, front_);
      ROLLCAST_DO_NOT_UNROLL
      for (std::uint32_t quad = 1; quad < quads_; ++quad) {
        four(4 * quad, gather_quad(table_ + std::size_t{4} * quad, first_, 4));
      }
    }

    /// Follows a write to the table.
    ROLLCAST_INLINE void set(const Mask<W>& lanes, const W& action, const F& q) {
      const W which = select(lanes, action, W(~0U));
      ROLLCAST_UNROLL
      for (std::uint32_t i = 0; i < 4; ++i)
        front_.word[i] = select(which == W(i), bits_of(q), front_.word[i]);
    }

    [[nodiscard]] ROLLCAST_INLINE F best() const {
      F most = float_with_bits(front_.word[0]);
      for_each([&](std::uint32_t /*action*/, const F& q) { most = larger(q, most); });
      return most;
    }

    /// The actions whose Q is not below `floor`.
    [[nodiscard]] ROLLCAST_INLINE W count_from(const F& floor) const {
      W count(0U);
      for_each([&](std::uint32_t /*action*/, const F& q) {
        count = count + select(q < floor, W(0U), W(1U));
      });
      return count;
    }

   private:
    const std::uint32_t* table_;
    std::uint32_t quads_;
    W first_;
    Quad<W> front_;
  };

  [[nodiscard]] ROLLCAST_INLINE Choice choose(const Row& row, const Occasion<W>& now) const {
    const F lowest(-0x1.FFFFFEp127F);
    const F best = row.best();
    const F epsilon = view_.td.epsilon.at(now.time);
    const F floor = select(coin_from(now.word, epsilon), lowest, larger(best, lowest));
    // Times the golden ratio, the words on either side of the coin are spread evenly again.
    const W wanted = multiply_high(now.word * W(0x9E3779B9U), row.count_from(floor));
    Choice chosen{{W(0U), F(0.0F)}, best};
    W passed(0U);
    row.for_each([&](std::uint32_t action, const F& q) {
      // Up to the wanted candidate, each action takes the place of the one before.
      const Mask<W> here = passed == wanted;
      chosen.intent.action = select(here, W(action), chosen.intent.action);
      chosen.value = select(here, q, chosen.value);
      passed = passed + select(q < floor, W(0U), W(1U));
    });
    if (weighs_) {
      const F greedy = select(chosen.value < best, F(0.0F), 1.0F - epsilon);
      chosen.intent.propensity =
          epsilon / float_of(row.count_from(lowest)) + greedy / float_of(row.count_from(best));
    }
    return chosen;
  }

  /// Returns the new Q.
  ROLLCAST_INLINE F update(const Experience<W>& step, const W& action, const F& target,
                           const Mask<W>& active) const {
    const TdView& td = view_.td;
    const W at = ((first_quad_ + step.cell * W(td.quads)) << 2U) + action;
    F size = td.step_size.at(step.time);
    if (td.power > 0) {
      std::uint32_t* const counts = table_ + std::size_t{4} * td.quads * view_.sights.cells;
      const W visits = gather(counts, at) + select(active, W(1U), W(0U));
      scatter(counts, at, visits);
      size = size * exp_of(log_of(larger(float_of(visits), F(1.0F))) * -td.power);
    }
    const F old = float_with_bits(gather(table_, at));
    const F q = select(active, old + size * (target - old), old);
    scatter(table_, at, bits_of(q));
    return q;
  }

  const LearnerView& view_;
  std::uint32_t* table_;
  W first_quad_;  ///< Of each lane's table, in fours of words from the first lane's.
  bool weighs_;
};

}  // namespace rollcast::core
