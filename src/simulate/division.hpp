#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <rollcast/detail/rollout_launch.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/ranks.hpp>
#include <rollcast/simulate.hpp>

#include "model/hash.hpp"

namespace rollcast::simulate {

/// Collective. Refuses ranks that differ in their `what`. One rank alone does not ask for its hash.
void require_alike(const Ranks& ranks, std::string_view what,
                   const std::function<model::Hash()>& hash);

/// Cuts a batch into a portion for each rank, and puts their results together in the batch's order.
/// With one rank it copies nothing.
class Division {
 public:
  Division(Ranks ranks, std::uint64_t instances, std::uint64_t replicas);
  /// Every rank has all instances.
  [[nodiscard]] static Division by_replica(Ranks ranks, std::uint64_t instances,
                                           std::uint64_t replicas);
  /// Code of one's own cannot be sliced, so it goes by replica.
  [[nodiscard]] static Division of(Ranks ranks, const Environment& environment, std::uint64_t envs);

  [[nodiscard]] const Portion& own() const { return own_; }

  /// This rank's part of each.
  [[nodiscard]] Environment part_of(const Environment& environment) const;
  [[nodiscard]] Policy part_of(const Policy& policy, const Mdp& whole) const;
  [[nodiscard]] detail::Quota part_of(detail::Quota quota) const;

  /// Collective, as are the rest. `part` has as many entries for each of this rank's environments.
  template <class T>
  [[nodiscard]] std::vector<T> join(std::vector<T> part) const {
    if (own_.ranks == 1) return part;
    if (own_.spare) part.clear();
    return in_order(ranks_.gather(part));
  }
  [[nodiscard]] std::vector<Policy> join(std::vector<Policy> part) const;
  [[nodiscard]] Statistics sum(const Statistics& part) const;

 private:
  template <class T>
  [[nodiscard]] std::vector<T> in_order(const std::vector<std::vector<T>>& parts) const {
    const std::uint64_t turns = whole_model() ? instances_ : 1;
    std::vector<T> all;
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      for (const std::vector<T>& part : parts) {
        const std::size_t each = part.size() / turns;
        all.append_range(std::span(part).subspan(turn * each, each));
      }
    }
    return all;
  }

  [[nodiscard]] bool whole_model() const { return own_.instances == instances_; }

  Ranks ranks_;
  std::uint64_t instances_;
  Portion own_;
};

}  // namespace rollcast::simulate
