#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/mdp.hpp>
#include <rollcast/names.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// A policy with memory, as a graph. Each node acts, and then follows the link for what it
/// observes. In a model without observations it observes the next state.
///
/// Entries that differ only in where they lead and in `probability` make one distribution.
struct Controller {
  /// Stands for every observation, or action, that has no entry of its own.
  static constexpr std::uint32_t kAny = ~0U;

  struct Act {
    std::uint32_t node = 0;
    std::uint32_t action = 0;
    double probability = 1;
  };

  /// A link that names the observation comes before one that names only the action.
  struct Link {
    std::uint32_t node = 0;
    std::uint32_t observation = kAny;
    std::uint32_t next_node = 0;
    double probability = 1;
    std::uint32_t action = kAny;
  };

  struct Start {
    std::uint32_t node = 0;
    double probability = 1;
    std::uint32_t observation = kAny;  ///< The one that an episode begins with.
  };

  std::vector<Act> acts;  ///< Every node has some, and so they give the number of nodes.
  std::vector<Link> links;
  std::vector<Start> starts;  ///< Without any, it starts in node 0.
  Names node_names;
};

/// A model and a Markov policy whose episodes are those of a controller. Pass them to `evaluate`,
/// `estimate`, `rollout` or `occupancy`.
struct Controlled {
  /// State x nodes + node stands for that pair. Only what the controller can reach within the
  /// horizon is there, so the horizon must not be lengthened.
  Mdp mdp;
  Policy policy;
};

/// @throws InvalidArgument for an index that is out of range or a distribution that is not one, and
/// if the controller can meet an observation that it has no link for or take an unavailable action.
[[nodiscard]] Controlled control(const Mdp& mdp, const Controller& controller);

}  // namespace rollcast
