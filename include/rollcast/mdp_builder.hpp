#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/names.hpp>

namespace rollcast {

/// The most (step, state, action) rows, and the most outcomes, in one Mdp.
inline constexpr std::uint64_t kMaxRows = 1U << 29;
inline constexpr std::uint64_t kMaxOutcomes = 1U << 30;

/// Collects outcomes in any order and checks them. A (state, action) with none is unavailable.
///
///     MdpBuilder builder(2, 1);
///     builder.add(0, 0, {.probability = 0.9, .next_state = 0});
///     builder.add(0, 0, {.probability = 0.1, .next_state = 1, .reward = 1, .terminal = true});
///     const Mdp mdp = builder.build().with_discount(0.99);
///
/// Every method throws InvalidArgument, naming the state and the action, for a bad value.
class MdpBuilder {
 public:
  /// With `steps` above 1 each step has tables of its own, and the horizon is `steps`.
  MdpBuilder(std::uint32_t states, std::uint32_t actions, std::uint32_t steps = 1);

  /// Call these first, so that errors use the names.
  MdpBuilder& name_states(Names names);
  MdpBuilder& name_actions(Names names);

  /// Makes the model a POMDP, in which each outcome and each start carries an observation.
  /// Call it before adding those.
  MdpBuilder& observe(std::uint32_t observations, Names names = {});

  /// Makes room for this many outcomes.
  MdpBuilder& reserve(std::size_t outcomes);

  /// Outcomes that differ only in probability add up.
  MdpBuilder& add(std::uint32_t state, std::uint32_t action, const Outcome& outcome,
                  std::uint32_t step = 0);

  /// As `add`, but the outcome pays 1 with the probability `outcome.reward`, and otherwise 0.
  MdpBuilder& add_bernoulli(std::uint32_t state, std::uint32_t action, const Outcome& outcome,
                            std::uint32_t step = 0);

  /// Without any, episodes start in state 0, with observation 0.
  MdpBuilder& add_start(std::uint32_t state, double probability = 1, std::uint32_t observation = 0);

  /// Entering `state` ends the episode, and its own outcomes are ignored.
  MdpBuilder& end_in(std::uint32_t state);

  /// Distributions within 1e-5 of 1 are rescaled, and others refused. So is a state with no
  /// available action, if an episode can start or go on in it.
  [[nodiscard]] Mdp build() const;

 private:
  struct Added {
    std::uint32_t row;
    std::uint32_t entry;
    double probability;
    double reward;
    float deviation;
    std::uint32_t observation;
  };

  struct Start {
    std::uint32_t state;
    std::uint32_t observation;
    double probability;
  };

  MdpBuilder& set_info(detail::ModelInfo info);
  [[nodiscard]] std::uint32_t row_of(std::uint32_t state, std::uint32_t action,
                                     std::uint32_t step) const;
  void fill_rows(detail::ModelLists& model) const;
  void fill_start(detail::ModelLists& model) const;

  detail::ModelInfo info_;
  bool noisy_ = false;
  std::vector<Added> added_;
  std::vector<Start> starts_;
  std::vector<bool> ends_;
};

}  // namespace rollcast
