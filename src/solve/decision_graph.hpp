#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include <rollcast/core/bellman.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

#include "solve/wide.hpp"

namespace rollcast::exact {

/// No state, or no choice. An edge that is redirected to it becomes an exit.
inline constexpr std::uint32_t kNone = ~0U;

struct Edge {
  std::uint32_t target;
  double probability;
};

/// An action, repeated until it leaves its state. If it cannot leave, it has no edge and no exit.
struct Choice {
  double reward = 0;
  double gross_reward = 0;  ///< The mean |reward|, which sets the rounding in `reward`.
  double exit = 0;          ///< The probability that the episode ends.
  double duration = 1;      ///< The expected number of repeats.
  std::uint32_t terms = 0;  ///< How many outcomes were summed.
  std::uint32_t action = 0;
  std::uint32_t origin = kNone;  ///< Its index in the graph that was made from the model.
  std::uint32_t state = kNone;   ///< Set by DecisionGraph::add.

  /// Bounds the rounding in a sum over the outcomes whose absolute values add up to `size`.
  [[nodiscard]] double noise(double size) const { return 2 * core::kRoundoff * (terms + 2) * size; }

  [[nodiscard]] Choice paying(double payment) const;
};

/// Ends the episode for nothing, without taking a step.
inline constexpr Choice kStop{.exit = 1, .duration = 0};

/// A computed number, and how far rounding may have moved it.
struct Noisy {
  double value;
  double noise;

  [[nodiscard]] double at_least() const { return value - noise; }
  [[nodiscard]] double at_most() const { return value + noise; }
};

/// One instance as a total-reward problem without self-loops. A discount is a chance of exit.
/// A graph with one choice in every state is a chain, and its choices are numbered as its states.
class DecisionGraph {
 public:
  /// Gives the state being built a choice, with each edge led to `redirect(target)`.
  template <class Redirect = std::identity>
  void add(Choice choice, std::span<const Edge> edges = {}, const Redirect& redirect = {}) {
    choice.state = states();
    bool repeats = false;
    for (const Edge& edge : edges) {
      const std::uint32_t target = redirect(edge.target);
      if (target == kNone) {
        choice.exit += edge.probability;
      } else if (target == choice.state) {
        repeats = true;
      } else {
        edges_.push_back({target, edge.probability});
      }
    }
    if (repeats) repeat_until_leaving(choice);
    choices_.push_back(choice);
    edge_begin_.push_back(edges_.size());
  }

  void finish_state() { choice_begin_.push_back(choices()); }

  [[nodiscard]] std::uint32_t states() const {
    return static_cast<std::uint32_t>(choice_begin_.size() - 1);
  }
  [[nodiscard]] std::uint32_t choices() const {
    return static_cast<std::uint32_t>(choices_.size());
  }
  [[nodiscard]] auto choices_of(std::uint32_t state) const {
    return std::views::iota(choice_begin_[state], choice_begin_[state + 1]);
  }
  [[nodiscard]] const Choice& operator[](std::uint32_t choice) const { return choices_[choice]; }
  [[nodiscard]] std::span<const Edge> edges(std::uint32_t choice) const {
    return {edges_.data() + edge_begin_[choice], edges_.data() + edge_begin_[choice + 1]};
  }

  /// The expected change in `values` over a choice. It sums differences, so its rounding follows
  /// the gaps between neighbours, which in a slow model are far smaller than the values.
  [[nodiscard]] Noisy drift(std::uint32_t choice, std::span<const Wide> values) const;
  /// Q - V: the reward plus the drift.
  [[nodiscard]] Noisy advantage(std::uint32_t choice, std::span<const Wide> values) const;

  /// The chain of `policy`, which is a choice for each state.
  [[nodiscard]] DecisionGraph follow(std::span<const std::uint32_t> policy) const;

  /// This graph, with each choice paying its expected number of steps.
  [[nodiscard]] DecisionGraph paying_durations() &&;

 private:
  void repeat_until_leaving(Choice& choice);

  std::vector<std::uint32_t> choice_begin_{0};
  std::vector<Choice> choices_;
  std::vector<std::size_t> edge_begin_{0};
  std::vector<Edge> edges_;
};

/// A choice for each available action, lowest first. A state with none stops.
[[nodiscard]] DecisionGraph make_graph(const Mdp& mdp, std::uint32_t instance);

/// The chain of `policy`, which fits `mdp`.
[[nodiscard]] DecisionGraph make_chain(const Mdp& mdp, const Policy& policy,
                                       std::uint32_t instance);

/// The edges of a graph, by target.
class Arrivals {
 public:
  struct Arrival {
    std::uint32_t choice;
    double probability;
  };

  explicit Arrivals(const DecisionGraph& graph);

  [[nodiscard]] std::span<const Arrival> at(std::uint32_t state) const {
    return {arrivals_.data() + begin_[state], arrivals_.data() + begin_[state + 1]};
  }

 private:
  std::vector<std::size_t> begin_;
  std::vector<Arrival> arrivals_;
};

}  // namespace rollcast::exact
