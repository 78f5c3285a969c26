#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <rollcast/core/alias_row.hpp>
#include <rollcast/core/alias_sources.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/policy_view.hpp>

// The work that fills the tables of a Dynamics. Each call of a functor is independent of the
// others.
namespace rollcast::core {

/// For each row of an alias table, the slots that it needs.
template <class Source>
struct CountSlots {
  Source source;
  std::uint32_t* slots;

  ROLLCAST_INLINE void operator()(std::uint32_t row) const {
    std::uint32_t choices = 0;
    source.for_each(row, [&](double, std::uint32_t, std::uint32_t) { ++choices; });
    slots[row] = 1U << bits_for(choices);
  }
};

/// For each row of an alias table, its slots. The fields are those of an AliasView.
template <class Source>
struct WriteSlots {
  Source source;
  const std::uint32_t* first_slot;  ///< [row + 1], read only if there are `rows`.
  std::uint32_t* slots;
  std::uint32_t* rows;
  std::uint32_t slot_words;
  std::uint32_t bits;

  ROLLCAST_INLINE void operator()(std::uint32_t row) const {
    std::uint32_t first = row << bits;
    std::uint32_t own_bits = bits;
    if (rows != nullptr) {
      rows[2 * std::size_t{row}] = first = first_slot[row];
      rows[2 * std::size_t{row} + 1] = own_bits = bits_for(first_slot[row + 1] - first);
    }
    AliasRowWriter writer(slots + std::size_t{first} * slot_words, slot_words);
    source.for_each(row, [&](double probability, std::uint32_t code, std::uint32_t word) {
      writer.add(probability, code, word);
    });
    writer.finish(own_bits);
  }
};

/// For each outcome, its words in Dynamics::details.
struct WriteDetails {
  ModelView model;
  std::uint32_t* details;

  ROLLCAST_INLINE void operator()(std::uint32_t outcome) const {
    std::uint32_t* to = details + 4 * std::size_t{outcome};
    to[0] = reward_bits(model, outcome);
    to[1] = model.deviation != nullptr ? bits_as<std::uint32_t>(model.deviation[outcome]) : 0;
    to[2] = model.observation != nullptr ? model.observation[outcome] : 0;
    to[3] = 0;
  }
};

/// For each (table, step, state), its word in Dynamics::rules. A uniform rule becomes a row of the
/// MixtureSource.
struct WriteRules {
  ModelView model;
  PolicyView policy;
  std::uint32_t steps;
  bool one_uniform_rule;
  std::uint32_t* rules;

  ROLLCAST_INLINE void operator()(std::uint32_t i) const {
    const std::uint32_t state = i % policy.states;
    const std::uint32_t step = i / policy.states % steps;
    const std::uint32_t table = i / policy.states / steps;
    std::uint32_t rule = policy.rule(table, step, state);
    if (rule == kUniformRule) {
      const std::size_t own =
          one_uniform_rule ? 0
                           : model.first_row(table % model.instances, step, state) / model.actions;
      rule = kMixtureBit | (policy.mixtures + static_cast<std::uint32_t>(own));
    }
    rules[i] = rule;
  }
};

/// For each (instance, part), the largest |reward| in that part of the instance's outcomes.
struct FindLargestReward {
  ModelView model;
  std::uint32_t parts;
  double* largest;

  ROLLCAST_INLINE void operator()(std::uint32_t i) const {
    const std::uint32_t begin = model.row_begin[model.first_row(i / parts, 0, 0)];
    const std::uint64_t size = model.row_begin[model.first_row(i / parts + 1, 0, 0)] - begin;
    const std::uint64_t end = begin + size * (i % parts + 1) / parts;
    double most = 0;
    for (std::uint64_t outcome = begin + size * (i % parts) / parts; outcome < end; ++outcome) {
      const double reward = fabs(model.reward[outcome]);
      most = reward > most ? reward : most;
    }
    largest[i] = most;
  }
};

/// The steps after which all that could follow is under 1e-9 x min(1, `largest_reward`), or 0 if
/// they are 2^32 or more.
ROLLCAST_INLINE std::uint32_t steps_that_matter(double discount, double largest_reward) {
  // A search by repeated squaring, since libraries do not agree on the last bit of a logarithm.
  const double negligible = 1e-9 * (1 - discount) / (largest_reward > 1 ? largest_reward : 1);
  std::uint32_t steps = 0;
  double weight = 1;
  std::uint32_t bits = 0;
  double squared = discount;
  for (; bits < 32 && squared > negligible; ++bits) squared *= squared;
  while (bits-- > 0) {
    double power = discount;
    for (std::uint32_t i = 0; i < bits; ++i) power *= power;
    if (weight * power <= negligible) continue;
    weight *= power;
    steps |= 1U << bits;
  }
  return steps + 1;
}

/// For each (repeat, instance), its words in Dynamics::instances.
struct WriteInstances {
  ModelView model;
  std::uint32_t rows_each;
  bool folded;  ///< Then each repeat has rows of its own.
  std::uint32_t rules_each;
  bool draws_starts;
  std::uint32_t horizon;
  double discount;
  std::uint32_t parts;    ///< 0 unless the discount is to set the horizon.
  const double* largest;  ///< From FindLargestReward.
  std::uint32_t* instances;

  ROLLCAST_INLINE void operator()(std::uint32_t group) const {
    const std::uint32_t instance = group % model.instances;
    double most = 0;
    for (std::uint32_t i = instance * parts; i < (instance + 1) * parts; ++i) {
      most = largest[i] > most ? largest[i] : most;
    }
    std::uint32_t* to = instances + 4 * std::size_t{group};
    to[0] = (folded ? group : instance) * rows_each;
    to[1] = group * rules_each;
    to[2] = draws_starts ? instance : model.start_state[instance];
    const std::uint32_t steps = parts > 0 ? steps_that_matter(discount, most) : horizon;
    to[3] = steps > 0 ? steps : ~0U;
  }
};

}  // namespace rollcast::core
