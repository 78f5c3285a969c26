#include "offline/fitted_values.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <rollcast/mdp_builder.hpp>
#include <rollcast/occupancy.hpp>

namespace rollcast::offline {
namespace {

constexpr double kTolerance = 1e-7;

/// A loop that the log happens to close would have no value, so its longest episode sets a horizon.
bool makes_up_horizon(const Mdp& tables) { return !tables.horizon() && tables.discount() == 1; }

}  // namespace

std::vector<std::uint32_t> number_logged_states(const Tallies& tallies, std::uint32_t states) {
  const std::vector<std::uint32_t> logged = tallies.states();
  // One more entry than there are states holds the number of the others.
  std::vector<std::uint32_t> numbers(std::size_t{states} + 1,
                                     static_cast<std::uint32_t>(logged.size()));
  for (std::uint32_t i = 0; i < logged.size(); ++i) numbers[logged[i]] = i;
  return numbers;
}

FittedValues::FittedValues(const Context& context, const Sample& sample, const Tallies& tallies,
                           std::span<const std::uint32_t> numbers, std::uint32_t without_fold)
    : sample_(&sample),
      numbers_(numbers),
      others_(numbers.back()),
      guess_(sample.tables.actions()),
      mdp_(fit_model(tallies, without_fold)),
      model_(mdp_.view()),
      policy_(translate_target()),
      values_(evaluate(context, mdp_, policy_, {kTolerance})) {}

Mdp FittedValues::fit_model(const Tallies& tallies, std::uint32_t without_fold) const {
  MdpBuilder builder(others_ + 1, guess_ + 1);
  std::vector<double> visits(others_ + 1);
  tallies.for_each_row(without_fold,
                       [&](const Tallies::Row& row) { visits[numbers_[row.state]] += row.visits; });
  tallies.for_each_row(without_fold, [&](const Tallies::Row& row) {
    const std::uint32_t number = numbers_[row.state];
    for (Outcome outcome : row.outcomes) {
      outcome.next_state = numbers_[outcome.next_state];
      builder.add(number, row.action, outcome);
      outcome.probability *= row.visits / visits[number];
      builder.add(number, guess_, outcome);
    }
  });
  for (std::uint32_t number = 0; number <= others_; ++number) {
    if (visits[number] == 0) builder.add(number, guess_, {.terminal = true});
  }

  std::vector<double> starts(others_ + 1);
  for (std::size_t i = 0; i < sample_->episodes.size(); ++i) {
    if (i % Tallies::kFolds != without_fold)
      ++starts[numbers_[sample_->episodes[i].steps.front().state]];
  }
  const double episodes = std::accumulate(starts.begin(), starts.end(), 0.0);
  for (std::uint32_t number = 0; number <= others_; ++number) {
    if (starts[number] > 0) builder.add_start(number, starts[number] / episodes);
  }
  const Mdp& tables = sample_->tables;
  return builder.build()
      .with_discount(tables.discount())
      .with_horizon(makes_up_horizon(tables) ? longest(sample_->episodes) : tables.horizon());
}

Policy FittedValues::translate_target() const {
  const core::ModelView tables = sample_->tables.view();
  const core::PolicyView target = sample_->target.view();
  const std::uint32_t steps = target.steps > 1 || tables.steps > 1 ? mdp_.horizon().value_or(1) : 1;
  detail::RuleList list;
  std::vector<detail::Share> shares;
  for (std::uint32_t step = 0; step < steps; ++step) {
    for (std::uint32_t state = 0; state < tables.states; ++state) {
      if (numbers_[state] == others_) continue;
      double guessed = 0;
      shares.clear();
      target.for_each_action(
          target.rule(0, step, state), tables, tables.first_row(0, step, state),
          [&](std::uint32_t action, double chance) {
            if (model_.available(model_.first_row(0, 0, numbers_[state]) + action)) {
              shares.push_back({action, chance});
            } else {
              guessed += chance;
            }
          });
      if (guessed > 0 || shares.empty()) shares.push_back({guess_, guessed});
      list.add(shares);
    }
    list.rules.push_back(guess_);
  }
  return Policy::from_rules(mdp_, std::move(list), {steps});
}

double FittedValues::value(std::uint32_t step, std::uint32_t number) const {
  if (!mdp_.horizon()) return values_.state_values[number];
  return step < values_.steps ? values_.state_values[std::size_t{step} * values_.states + number]
                              : 0;
}

double FittedValues::v(std::uint32_t step, std::uint32_t state) const {
  return value(step, numbers_[state]);
}

double FittedValues::q(std::uint32_t step, std::uint32_t state, std::uint32_t action) const {
  std::size_t row = model_.first_row(0, 0, numbers_[state]);
  row += model_.available(row + action) ? action : guess_;
  double future = 0;
  const core::Range outcomes = model_.outcomes(row);
  for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
    if (!model_.terminal(i))
      future += model_.probability[i] * value(step + 1, model_.next_state(i));
  }
  return model_.mean_reward[row] + sample_->discount * future;
}

double FittedValues::guesses(const Context& context) const {
  const Occupancy visits =
      occupancy(context, mdp_, policy_, {kTolerance, mdp_.horizon().has_value()});
  const core::PolicyView policy = policy_.view();
  double sum = 0;
  for (std::uint32_t step = 0; step < visits.steps; ++step) {
    const bool is_cut = makes_up_horizon(sample_->tables) && step + 1 == visits.steps;
    for (std::uint32_t number = 0; number <= others_; ++number) {
      const double here = visits.visits[std::size_t{step} * visits.states + number];
      if (here == 0) continue;
      const std::size_t first = model_.first_row(0, 0, number);
      policy.for_each_action(
          policy.rule(0, step, number), model_, first, [&](std::uint32_t action, double chance) {
            if (action == guess_) sum += here * chance;
            const core::Range outcomes = model_.outcomes(first + action);
            for (std::uint32_t i = outcomes.begin; is_cut && i < outcomes.end; ++i) {
              if (!model_.terminal(i)) sum += here * chance * model_.probability[i];
            }
          });
    }
  }
  return sum;
}

}  // namespace rollcast::offline
