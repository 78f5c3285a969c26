#include "imitation/chains.hpp"

#include <utility>

#include <rollcast/mdp_builder.hpp>

namespace rollcast::imitation {
namespace {

/// Adds up the outcomes of a rule by where they lead, each with its mean reward.
class Folder {
 public:
  explicit Folder(const core::ModelView& model)
      : model_(model), place_(2 * std::size_t{model.states}) {}

  /// Valid until the next call.
  const std::vector<Outcome>& fold(const core::PolicyView& policy, std::uint32_t rule,
                                   std::size_t first_row) {
    folded_.clear();
    policy.for_each_action(rule, model_, first_row, [&](std::uint32_t action, double share) {
      const core::Range outcomes = model_.outcomes(first_row + action);
      for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i)
        add(i, share * model_.probability[i]);
    });
    for (Outcome& outcome : folded_) {
      outcome.reward /= outcome.probability;
      place_of(outcome.next_state, outcome.terminal) = 0;
    }
    return folded_;
  }

 private:
  std::uint32_t& place_of(std::uint32_t state, bool terminal) {
    return place_[2 * std::size_t{state} + (terminal ? 1 : 0)];
  }

  void add(std::uint32_t outcome, double probability) {
    if (probability == 0) return;
    std::uint32_t& place = place_of(model_.next_state(outcome), model_.terminal(outcome));
    if (place == 0) {
      folded_.push_back({0, model_.next_state(outcome), 0, model_.terminal(outcome)});
      place = static_cast<std::uint32_t>(folded_.size());
    }
    folded_[place - 1].probability += probability;
    folded_[place - 1].reward += probability * model_.reward[outcome];
  }

  core::ModelView model_;
  std::vector<std::uint32_t> place_;  ///< In `folded_`, from 1.
  std::vector<Outcome> folded_;
};

}  // namespace

bool Chains::pay_off(const Mdp& mdp, bool per_step) {
  constexpr std::uint32_t kManyActions = 16;
  return mdp.actions() >= kManyActions && (mdp.steps() > 1 ? mdp.horizon() > 1U : !per_step);
}

Chains::Chains(Mdp mdp)
    : mdp_(std::move(mdp)), steps_(mdp_.steps() > 1 ? mdp_.horizon().value_or(1) : 1) {
  const core::ModelView model = mdp_.view();
  Folder folder(model);
  for (std::uint32_t instance = 0; instance < model.instances; ++instance) {
    for (std::uint32_t row = 0; row < steps_ * model.states; ++row) {
      const std::size_t first = model.first_row(instance, row / model.states, row % model.states);
      guesses_.push_back(folder.fold({}, core::kUniformRule, first));
    }
  }
}

Mdp Chains::of(const Policy& policy) const {
  const core::ModelView model = mdp_.view();
  const core::PolicyView rules = policy.view();
  Folder folder(model);
  std::vector<Mdp> chains;
  auto guess = guesses_.begin();
  for (std::uint32_t instance = 0; instance < model.instances; ++instance) {
    MdpBuilder builder(model.states, 1, steps_);
    for (std::uint32_t step = 0; step < steps_; ++step) {
      for (std::uint32_t state = 0; state < model.states; ++state, ++guess) {
        const std::uint32_t rule = rules.rule(instance, step, state);
        const std::size_t first = model.first_row(instance, step, state);
        for (const Outcome& outcome :
             rule == core::kUniformRule ? *guess : folder.fold(rules, rule, first)) {
          builder.add(state, 0, outcome, step);
        }
      }
    }
    const core::Range starts = model.starts(instance);
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
      builder.add_start(model.start_state[i], model.start_probability[i]);
    }
    chains.push_back(builder.build().with_horizon(mdp_.horizon()).with_discount(mdp_.discount()));
  }
  return chains.size() == 1 ? chains.front() : Mdp::stack(chains);
}

}  // namespace rollcast::imitation
