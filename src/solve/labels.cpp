#include "solve/labels.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rollcast::exact {
namespace {

/// How much of a step a label must take off the expected remaining steps. At a half, episodes last
/// at most twice as long as they must; with any amount above 0 they could last arbitrarily long.
constexpr double kLeastProgress = 0.5;

class Labeller {
 public:
  /// Ties are `narrowing` times their usual width.
  Labeller(const SolvedGraph& solved, double narrowing) : solved_(&solved), narrowing_(narrowing) {}

  /// A chain of the labels.
  [[nodiscard]] DecisionGraph label() const {
    // A free loop is a last resort: it is offered only to the states that cannot end without it.
    const Endings without_staying = find_endings(tied_choices(nullptr));
    const DecisionGraph tied = tied_choices(&without_staying);
    Plan fastest = maximize(tied, kLeastProgress / 256);
    if (!fastest.proved()) return tied.follow(fastest.policy);
    for (std::uint32_t state = 0; state < tied.states(); ++state) {
      for (const std::uint32_t choice : tied.choices_of(state)) {
        const double progress = tied.drift(choice, fastest.values).at_least();
        if (progress >= kLeastProgress * tied[choice].duration) {
          fastest.policy[state] = choice;
          break;
        }
      }
    }
    return tied.follow(fastest.policy);
  }

  /// Whether what the labels give away, summed along an episode, is still within a tie.
  [[nodiscard]] bool earns_the_value(const DecisionGraph& labels) const {
    DecisionGraph losing;
    for (std::uint32_t state = 0; state < labels.states(); ++state) {
      const std::uint32_t origin = labels[state].origin;
      const double loss = origin == kNone ? 0 : std::max(0.0, -advantage(origin));
      losing.add(labels[state].paying(loss), labels.edges(state));
      losing.finish_state();
    }
    const ChainValues losses = evaluate_chain(losing);
    if (!losses.proved()) return false;
    return std::ranges::all_of(std::views::iota(0U, labels.states()), [&](std::uint32_t state) {
      return losses.values[state].high + losses.errors[state] <= core::tie_width(value(state));
    });
  }

 private:
  [[nodiscard]] double value(std::uint32_t state) const { return solved_->plan.values[state].high; }

  [[nodiscard]] double advantage(std::uint32_t choice) const {
    return solved_->graph.advantage(choice, solved_->plan.values).at_most();
  }

  [[nodiscard]] double width(std::uint32_t state) const {
    return narrowing_ * core::tie_width(value(state));
  }

  /// The original of the choice that the plan makes in `state`'s loop, or kNone if it stays.
  [[nodiscard]] std::uint32_t planned(std::uint32_t state) const {
    return solved_->reduced[solved_->plan.policy[solved_->loops.leader[state]]].origin;
  }

  [[nodiscard]] bool ties(std::uint32_t choice) const {
    const std::uint32_t state = solved_->graph[choice].state;
    // The plan and the free moves that it stands for always count, so that a way to end remains.
    if (solved_->loops.inside[choice] || choice == planned(state)) return true;
    return solved_->endings.can_end_after(solved_->graph.edges(choice)) &&
           advantage(choice) >= -width(state);
  }

  /// The tied choices, each costing its steps. A lost state stops instead. Given which states can
  /// end `without_staying`, those keep to the choices that do, and others may stay in a free loop.
  [[nodiscard]] DecisionGraph tied_choices(const Endings* without_staying) const {
    const DecisionGraph& graph = solved_->graph;
    const auto is_inside = [&](std::uint32_t choice) { return solved_->loops.inside[choice]; };
    DecisionGraph tied;
    for (std::uint32_t state = 0; state < graph.states(); ++state) {
      const auto choices = graph.choices_of(state);
      const bool must_end = without_staying != nullptr && without_staying->can_end(state);
      const bool may_stay = without_staying != nullptr && !must_end;
      if (!solved_->endings.can_end(state)) {
        tied.add({.exit = 1, .action = graph[choices.front()].action});
      } else if (may_stay && planned(state) == kNone) {
        tied.add({.exit = 1, .action = graph[*std::ranges::find_if(choices, is_inside)].action});
      } else {
        for (const std::uint32_t choice : choices) {
          const auto edges = graph.edges(choice);
          if (!ties(choice) || (must_end && !without_staying->can_end_after(edges))) continue;
          tied.add(graph[choice].paying(-graph[choice].duration), edges);
        }
      }
      tied.finish_state();
    }
    return tied;
  }

  const SolvedGraph* solved_;
  double narrowing_;
};

}  // namespace

void choose_labels(const SolvedGraph& solved, std::span<std::uint32_t> actions) {
  DecisionGraph labels;
  // Losses that each count as a tie can add up over a long episode. Then ties must be narrower.
  for (const double narrowing : {1.0, 1e-3, 0.0}) {
    const Labeller labeller(solved, narrowing);
    labels = labeller.label();
    if (narrowing == 0 || labeller.earns_the_value(labels)) break;
  }
  for (std::uint32_t state = 0; state < labels.states(); ++state) {
    actions[state] = labels[state].action;
  }
}

}  // namespace rollcast::exact
