#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/controller.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"
#include "model/controller_graph.hpp"
#include "model/validation.hpp"

namespace rollcast {
namespace {

/// Makes the model whose states are the (state, node) pairs of a model and a controller.
class Product {
 public:
  Product(const Mdp& mdp, const Controller& controller)
      : mdp_(mdp),
        model_(mdp.view()),
        graph_(mdp, controller),
        node_names_(controller.node_names),
        horizon_(mdp.horizon().value_or(kNever)),
        shape_(model_) {
    shape_.steps = std::min(model_.steps, horizon_);
    model::check_range("instances x steps x states x nodes x actions",
                       shape_.rows() * graph_.nodes(), 1, kMaxRows);
    shape_.states *= graph_.nodes();
  }

  Controlled make() && {
    for (instance_ = 0; instance_ < shape_.instances; ++instance_) {
      add_starts();
      find_earliest_steps();
      for (std::size_t place = 0; place < earliest_.size(); ++place) add_rows(place);
    }
    const Mdp paired =
        model::checked_mdp({shape_, false, names(), mdp_.action_names(), mdp_.observation_names()},
                           std::move(lists_))
            .with_horizon(mdp_.horizon())
            .with_discount(mdp_.discount());
    detail::RuleList list;
    for (std::uint32_t node = 0; node < graph_.nodes(); ++node) list.add(graph_.actions(node));
    list.rules.resize(shape_.states);
    for (std::uint32_t pair = 0; pair < shape_.states; ++pair)
      list.rules[pair] = list.rules[pair % graph_.nodes()];
    return {paired, Policy::from_rules(paired, std::move(list), {})};
  }

 private:
  static constexpr std::uint32_t kNever = ~0U;

  void add_starts() {
    std::map<std::array<std::uint32_t, 2>, double> starts;
    const core::Range own = model_.starts(instance_);
    for (std::uint32_t i = own.begin; i < own.end; ++i) {
      const std::uint32_t state = model_.start_state[i];
      const std::uint32_t seen = model_.observations > 0 ? model_.start_observation[i] : state;
      const auto nodes = graph_.first_nodes(seen);
      if (nodes.empty()) {
        throw InvalidArgument("the controller has no start for observation " +
                              model::sight_names(mdp_)[seen]);
      }
      for (const auto& [node, share] : nodes)
        starts[{state * graph_.nodes() + node, seen}] = share * model_.start_probability[i];
    }
    for (const auto& [start, probability] : starts) {
      lists_.start_state.push_back(start[0]);
      if (model_.observations > 0) lists_.start_observation.push_back(start[1]);
      lists_.start_probability.push_back(probability);
    }
    lists_.start_begin.push_back(static_cast<std::uint32_t>(lists_.start_state.size()));
  }

  /// Breadth first, over the (step, pair) places if the model has steps, and else over the pairs.
  void find_earliest_steps() {
    earliest_.assign(std::size_t{shape_.steps} * shape_.states, kNever);
    std::vector<std::size_t> queue;
    const auto reach = [&](std::uint32_t pair, std::uint32_t step) {
      if (shape_.steps > 1 && step == shape_.steps) return;
      const std::size_t place = (shape_.steps > 1 ? std::size_t{step} * shape_.states : 0) + pair;
      if (earliest_[place] != kNever) return;
      earliest_[place] = step;
      if (step < horizon_) queue.push_back(place);
    };
    for (std::size_t i = lists_.start_begin[instance_]; i < lists_.start_state.size(); ++i)
      reach(lists_.start_state[i], 0);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::size_t place = queue[next];
      for (const detail::Share& act : graph_.actions(node_of(place))) {
        for_each_outcome(place, act.action,
                         [&](std::uint32_t outcome, std::uint32_t pair, double /*share*/) {
                           if (!model_.terminal(outcome)) reach(pair, earliest_[place] + 1);
                         });
      }
    }
  }

  [[nodiscard]] std::uint32_t node_of(std::size_t place) const {
    return static_cast<std::uint32_t>(place % graph_.nodes());
  }

  /// Calls `visit(outcome, next_pair, share)`. A step that must be the last needs no link.
  template <class Visit>
  void for_each_outcome(std::size_t place, std::uint32_t action, const Visit& visit) const {
    const std::uint32_t node = node_of(place);
    const auto state = static_cast<std::uint32_t>(place % shape_.states / graph_.nodes());
    const At at{shape_.steps > 1 ? earliest_[place] : 0, instance_};
    const core::Range outcomes =
        model_.outcomes(model_.first_row(instance_, at.step, state) + action);
    if (outcomes.empty()) {
      throw InvalidArgument(fmt::format("node {} takes action {} in {}, where it is unavailable",
                                        node_names_[node], mdp_.action_names()[action],
                                        mdp_.describe(state, at)));
    }
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      const std::uint32_t first_pair = model_.next_state(i) * graph_.nodes();
      const std::uint32_t seen =
          model_.observations > 0 ? model_.observation[i] : model_.next_state(i);
      const auto nodes = graph_.next_nodes(node, action, seen);
      if (model_.terminal(i) || earliest_[place] + 1 == horizon_) {
        visit(i, first_pair + node, 1.0);
      } else if (nodes.empty()) {
        throw InvalidArgument(fmt::format(
            "node {} has no link for observation {}, which can follow its action {}",
            node_names_[node], model::sight_names(mdp_)[seen], mdp_.action_names()[action]));
      } else {
        for (const auto& [next_node, share] : nodes) visit(i, first_pair + next_node, share);
      }
    }
  }

  void add_rows(std::size_t place) {
    auto acts = earliest_[place] == kNever ? model::ControllerGraph::Shares()
                                           : graph_.actions(node_of(place));
    for (std::uint32_t action = 0; action < shape_.actions; ++action) {
      if (!acts.empty() && acts.front().action == action) {
        acts = acts.subspan(1);
        add_outcomes(place, action);
      }
      model::check_range("the number of outcomes of all (state, node) pairs", lists_.entry.size(),
                         0, kMaxOutcomes);
      lists_.row_begin.push_back(static_cast<std::uint32_t>(lists_.entry.size()));
    }
  }

  void add_outcomes(std::size_t place, std::uint32_t action) {
    // No step is taken from the horizon, but a state that is entered must have actions.
    row_.assign(earliest_[place] == horizon_ ? 1 : 0, {.terminal = true});
    if (row_.empty()) {
      for_each_outcome(place, action, [&](std::uint32_t i, std::uint32_t pair, double share) {
        row_.push_back({share * model_.probability[i], pair, model_.reward[i], model_.terminal(i),
                        model_.deviation != nullptr ? model_.deviation[i] : 0,
                        model_.observations > 0 ? model_.observation[i] : 0});
      });
    }
    std::ranges::stable_sort(row_, {}, &Outcome::next_state);
    for (const Outcome& outcome : row_) {
      lists_.probability.push_back(outcome.probability);
      lists_.entry.push_back(outcome.next_state | (outcome.terminal ? core::kTerminalBit : 0));
      lists_.reward.push_back(outcome.reward);
      if (model_.deviation != nullptr) lists_.deviation.push_back(outcome.deviation);
      if (model_.observations > 0) lists_.observation.push_back(outcome.observation);
    }
  }

  [[nodiscard]] Names names() const {
    std::vector<std::string> names(shape_.states);
    for (std::uint32_t pair = 0; pair < shape_.states; ++pair) {
      names[pair] = fmt::format("{} in node {}", mdp_.state_names()[pair / graph_.nodes()],
                                node_names_[node_of(pair)]);
    }
    return Names(std::move(names));
  }

  Mdp mdp_;
  core::ModelView model_;
  model::ControllerGraph graph_;
  Names node_names_;
  std::uint32_t horizon_;
  core::ModelShape shape_;
  std::uint32_t instance_ = 0;
  std::vector<std::uint32_t>
      earliest_;  ///< [place], the first step at which the instance can be there.
  std::vector<Outcome> row_;
  detail::ModelLists lists_{.row_begin = {0}, .start_begin = {0}};
};

}  // namespace

Controlled control(const Mdp& mdp, const Controller& controller) {
  return Product(mdp, controller).make();
}

}  // namespace rollcast
