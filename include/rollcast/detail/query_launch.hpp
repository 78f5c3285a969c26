#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/philox.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/outcomes_view.hpp>

namespace rollcast::detail {

/// One outcome for each (instance, step, state, action) of a list.
struct QueryLaunch {
  /// The next state of a query that is out of range or unavailable.
  static constexpr std::uint32_t kRefused = ~0U;

  core::Dynamics dynamics;
  core::ModelShape shape;
  core::PhiloxKey key;
  std::uint64_t first_query;
  std::uint32_t queries;
  const std::uint32_t* instance;  ///< Null stands for 0, as does a null `step`.
  const std::uint32_t* step;
  const std::uint32_t* state;
  const std::uint32_t* action;
  OutcomesView outcomes;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t size() const { return queries; }
  [[nodiscard]] ROLLCAST_INLINE bool plain() const { return dynamics.plain(); }

  /// Answers the lanes from query `first` on. Returns whether any is refused.
  template <class W, bool kPlain = false>
  [[nodiscard]] ROLLCAST_INLINE bool run(std::uint32_t first) const {
    using core::any;
    using core::bits_of;
    using core::either;
    using core::map_lanes;
    using core::philox;
    using core::select;
    const W zero(0U);
    core::Mask<W> refused = W(1U) == zero;
    const auto below = [&](const std::uint32_t* list, std::uint32_t count) {
      const W index = list != nullptr ? core::read<W>(list + first) : zero;
      const core::Mask<W> beyond = W(count - 1) < index;
      refused = either(refused, beyond);
      return select(beyond, zero, index);
    };
    const W model = below(instance, shape.instances);
    const W age = below(shape.steps > 1 ? step : nullptr, shape.steps);
    const W row = below(state, shape.states) * W(shape.actions) + below(action, shape.actions);

    // One block serves a whole query, which stands where a replica would.
    const W lane = core::LaneTraits<W>::generate([](std::uint32_t i) { return i; });
    const auto word = [&](int i) {
      return map_lanes(CounterWord{shape.first_instance, first_query + first, i}, model, lane);
    };
    const core::Quad<W> words =
        philox(key, core::Quad<W>{{word(0), word(1), word(2),
                                   W(static_cast<std::uint32_t>(core::Purpose::kQuery))}});

    const W first_row = model * W(shape.steps * shape.states * shape.actions);
    core::Move<W> move = dynamics.draw<kPlain>(first_row, row, age, words.word[0]);
    if (!kPlain && dynamics.noisy) {
      move.add_noise(bits_of(core::normal_from(words.word[1], words.word[2])));
    }
    refused = either(refused, zero < move.action);
    move.next.state = select(refused, W(kRefused), move.next.state);
    outcomes.write(first, move);
    return any(refused);
  }

 private:
  struct CounterWord {
    std::uint64_t first_instance;
    std::uint64_t first_query;
    int index;

    ROLLCAST_INLINE std::uint32_t operator()(std::uint32_t model, std::uint32_t lane) const {
      return core::Identity{first_instance + model, first_query + lane}.word(index);
    }
  };
};

}  // namespace rollcast::detail
