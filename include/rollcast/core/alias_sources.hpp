#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/policy_view.hpp>

// The distributions that become the alias tables of a Dynamics. Each source has `rows()`, the
// number of `codes()`, and `for_each(row, visit)`, which calls visit(probability, code, payload).
namespace rollcast::core {

/// Whether an outcome has more to it than an alias slot holds. See Dynamics::details.
ROLLCAST_INLINE bool has_details(const ModelView& model) {
  return model.deviation != nullptr || model.observation != nullptr;
}

ROLLCAST_INLINE std::uint32_t reward_bits(const ModelView& model, std::uint32_t outcome) {
  return bits_as<std::uint32_t>(static_cast<float>(model.reward[outcome]));
}

ROLLCAST_INLINE std::uint32_t payload(const ModelView& model, std::uint32_t outcome) {
  return has_details(model) ? outcome : reward_bits(model, outcome);
}

/// A row for each row of the model. The action in a code is 0, or 1 if the row is unavailable.
struct OutcomeSource {
  ModelView model;
  OutcomeCode code;

  ROLLCAST_INLINE OutcomeSource(const ModelView& tables, bool all_available)
      : model(tables), code(OutcomeCode::for_sizes(model.states, all_available ? 1 : 2)) {}

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t codes() const { return code.count(); }
  [[nodiscard]] ROLLCAST_INLINE std::size_t rows() const { return model.rows(); }

  template <class Visit>
  ROLLCAST_INLINE void for_each(std::uint32_t row, const Visit& visit) const {
    const Range outcomes = model.outcomes(row);
    if (outcomes.empty()) visit(1.0, code.pack(false, 1, 0), 0U);
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      visit(model.probability[i], code.pack(model.terminal(i), 0, model.next_state(i)),
            payload(model, i));
    }
  }
};

/// A row for each (repeat, instance, step, state): the joint distribution of action and outcome.
struct FoldedSource {
  ModelView model;
  PolicyView policy;
  OutcomeCode code;

  ROLLCAST_INLINE FoldedSource(const ModelView& tables, const PolicyView& rules)
      : model(tables), policy(rules), code(OutcomeCode::for_sizes(model.states, model.actions)) {}

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t codes() const { return code.count(); }
  [[nodiscard]] ROLLCAST_INLINE std::size_t rows() const {
    const std::size_t tables = policy.tables > 1 ? policy.tables : model.instances;
    return tables * model.steps * model.states;
  }

  template <class Visit>
  ROLLCAST_INLINE void for_each(std::uint32_t row, const Visit& visit) const {
    const std::uint32_t per_repeat = model.instances * model.steps * model.states;
    const std::size_t first = std::size_t{row % per_repeat} * model.actions;
    const std::uint32_t rule = policy.rule(row / model.states / model.steps, 0, row % model.states);
    policy.for_each_action(rule, model, first, [&](std::uint32_t action, double share) {
      // Only at steps past the horizon may a policy name an action that is not there.
      if (action >= model.actions) return;
      const Range outcomes = model.outcomes(first + action);
      for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
        visit(share * model.probability[i],
              code.pack(model.terminal(i), action, model.next_state(i)), payload(model, i));
      }
    });
  }
};

/// A row for each instance. The code is a state, and the payload what is observed there.
struct StartSource {
  ModelView model;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t codes() const { return model.states; }
  [[nodiscard]] ROLLCAST_INLINE std::size_t rows() const { return model.instances; }

  template <class Visit>
  ROLLCAST_INLINE void for_each(std::uint32_t row, const Visit& visit) const {
    const Range starts = model.starts(row);
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
      visit(model.start_probability[i], model.start_state[i],
            model.observations > 0 ? model.start_observation[i] : 0U);
    }
  }
};

/// A row for each of the policy's mixtures, then the uniform rule of `uniform` states, from
/// (instance, step, state) number `first_uniform` on. The code is an action.
struct MixtureSource {
  ModelView model;
  PolicyView policy;
  std::uint32_t first_uniform;
  std::uint32_t uniform;

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t codes() const { return model.actions; }
  [[nodiscard]] ROLLCAST_INLINE std::size_t rows() const {
    return std::size_t{policy.mixtures} + uniform;
  }

  template <class Visit>
  ROLLCAST_INLINE void for_each(std::uint32_t row, const Visit& visit) const {
    const auto pass = [&](std::uint32_t action, double share) { visit(share, action, 0U); };
    if (row < policy.mixtures) {
      for (std::uint32_t i = policy.mixture_begin[row]; i < policy.mixture_begin[row + 1]; ++i) {
        pass(policy.mixture_action[i], policy.mixture_probability[i]);
      }
    } else {
      const std::size_t first = std::size_t{first_uniform + row - policy.mixtures} * model.actions;
      policy.for_each_action(kUniformRule, model, first, pass);
    }
  }
};

}  // namespace rollcast::core
