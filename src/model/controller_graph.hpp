#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <rollcast/controller.hpp>

namespace rollcast::model {

/// A Controller that is checked against a model, with its distributions gathered and rescaled.
/// A Share's action stands for whatever the distribution is over.
class ControllerGraph {
 public:
  using Shares = std::span<const detail::Share>;

  ControllerGraph(const Mdp& mdp, const Controller& controller);

  [[nodiscard]] std::uint32_t nodes() const { return static_cast<std::uint32_t>(acts_.size()); }
  [[nodiscard]] Shares actions(std::uint32_t node) const { return acts_[node]; }
  /// These two are empty if the controller does not say.
  [[nodiscard]] Shares next_nodes(std::uint32_t node, std::uint32_t action,
                                  std::uint32_t seen) const;
  [[nodiscard]] Shares first_nodes(std::uint32_t seen) const;

 private:
  using Key = std::array<std::uint32_t, 3>;  ///< Node, observation, action. A start has no node.

  std::vector<std::vector<detail::Share>> acts_;
  std::map<Key, std::vector<detail::Share>> links_;
};

/// Of what a controller observes in `mdp`.
[[nodiscard]] std::uint32_t sight_count(const Mdp& mdp);
[[nodiscard]] const Names& sight_names(const Mdp& mdp);

}  // namespace rollcast::model
