#include "model/controller_graph.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "model/checks.hpp"
#include "model/distribution.hpp"

namespace rollcast::model {
namespace {

constexpr std::uint32_t kAny = Controller::kAny;

/// Orders `shares`, adds up those that repeat, drops those of 0, and rescales the rest.
template <class Place>
void tidy(std::vector<detail::Share>& shares, const Place& place) {
  std::map<std::uint32_t, double> merged;
  double sum = 0;
  for (const auto& [choice, probability] : shares) {
    check_probability(probability, place);
    if (probability > 0) merged[choice] += probability;
    sum += probability;
  }
  check_sum(sum, place);
  shares.clear();
  for (const auto& [choice, probability] : merged) shares.push_back({choice, probability / sum});
}

}  // namespace

std::uint32_t sight_count(const Mdp& mdp) {
  return mdp.observations() > 0 ? mdp.observations() : mdp.states();
}

const Names& sight_names(const Mdp& mdp) {
  return mdp.observations() > 0 ? mdp.observation_names() : mdp.state_names();
}

ControllerGraph::ControllerGraph(const Mdp& mdp, const Controller& controller) {
  if (controller.acts.empty())
    throw InvalidArgument("the controller has no actions; expected some for each node");
  for (const auto& [node, action, probability] : controller.acts) {
    check_index("the controller's node", node, controller.acts.size());
    check_index("the controller's action", action, mdp.actions());
    acts_.resize(std::max(nodes(), node + 1));
    acts_[node].push_back({action, probability});
  }
  const Names& names = controller.node_names;
  if (!names.empty()) check_range("the number of the nodes' names", names.size(), nodes(), nodes());
  for (std::uint32_t node = 0; node < nodes(); ++node) {
    tidy(acts_[node], [&] { return "the actions of node " + names[node]; });
  }

  const auto add = [&](const Key& key, std::uint32_t next_node, double probability) {
    check_index("the controller's node", next_node, nodes());
    if (key[1] != kAny) check_index("the controller's observation", key[1], sight_count(mdp));
    if (key[2] != kAny) check_index("the controller's action", key[2], mdp.actions());
    links_[key].push_back({next_node, probability});
  };
  for (const Controller::Link& link : controller.links) {
    check_index("the controller's node", link.node, nodes());
    add({link.node, link.observation, link.action}, link.next_node, link.probability);
  }
  for (const auto& start : controller.starts)
    add({kAny, start.observation, kAny}, start.node, start.probability);
  if (controller.starts.empty()) add({kAny, kAny, kAny}, 0, 1);
  for (auto& link : links_) {
    tidy(link.second, [&] {
      const auto [node, seen, action] = link.first;
      std::string place =
          node == kAny ? "the controller's start" : "the links of node " + names[node];
      if (action != kAny) place += ", action " + mdp.action_names()[action];
      return seen == kAny ? place : place + ", observation " + sight_names(mdp)[seen];
    });
  }
}

ControllerGraph::Shares ControllerGraph::next_nodes(std::uint32_t node, std::uint32_t action,
                                                    std::uint32_t seen) const {
  for (const Key& key :
       {Key{node, seen, action}, {node, seen, kAny}, {node, kAny, action}, {node, kAny, kAny}}) {
    if (const auto link = links_.find(key); link != links_.end()) return link->second;
  }
  return {};
}

ControllerGraph::Shares ControllerGraph::first_nodes(std::uint32_t seen) const {
  return next_nodes(kAny, kAny, seen);
}

}  // namespace rollcast::model
