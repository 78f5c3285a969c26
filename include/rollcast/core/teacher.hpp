#pragma once

#include <cstdint>

#include <rollcast/core/alias_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>

namespace rollcast::core {

/// Stands where the expert has not been asked yet.
inline constexpr std::uint32_t kUnlabelled = ~0U;

template <class W>
struct Advice {
  W label;
  Mask<W> acts;  ///< The label is the action that is taken.
};

/// An expert that labels each step of a rollout, and takes some of them itself.
struct Teacher {
  /// Indexed by the four strides below. Null if the labels are to follow later.
  const std::uint32_t* rules;
  std::uint32_t per_instance;
  std::uint32_t per_step;
  std::uint32_t per_state;
  std::uint32_t per_env;
  AliasView mixtures;
  std::uint32_t beta;  ///< The chance that it acts, times 2^31.

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t first_rule(std::uint32_t instance,
                                                         std::uint32_t env) const {
    return instance * per_instance + env * per_env;
  }

  /// Lanes that are not `active` may stand where there is no rule, and get action 0.
  template <class W>
  [[nodiscard]] ROLLCAST_INLINE Advice<W> advise(const W& first, const W& age, const W& state,
                                                 const Mask<W>& active, const W& label_word,
                                                 const W& coin_word) const {
    Advice<W> advice{W(kUnlabelled), (coin_word >> 1U) < W(beta)};
    if (rules == nullptr) return advice;
    const W rule = gather(rules, first + age * W(per_step) + state * W(per_state));
    advice.label = act_on(select(active, rule, W(0U)), mixtures, label_word);
    return advice;
  }
};

}  // namespace rollcast::core
