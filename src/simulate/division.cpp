#include "simulate/division.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <rollcast/error.hpp>

namespace rollcast {

Statistics combined(const Ranks& ranks, const Statistics& own) {
  Statistics all;
  for (const Statistics& part : ranks.gather_one(own)) all += part;
  return all;
}

void require_alike(const Ranks& ranks, const Mdp& mdp, const Policy& policy) {
  simulate::require_alike(ranks, "model", [&] { return model::Hash().add_model(mdp); });
  simulate::require_alike(ranks, "policy", [&] { return model::Hash().add_policy(policy); });
}

namespace simulate {
namespace {

/// Where a policy's arrays end, among those of the policies that are sent with it.
struct Packing {
  PolicyShape shape;
  std::size_t rules, begins, choices;
};

/// Calls `visit` with the same array of each list, and with where `packing` has its size.
template <class Visit, class... Lists>
void for_each_array(const Visit& visit, Lists&... lists) {
  visit(&Packing::rules, lists.rules...);
  visit(&Packing::begins, lists.mixture_begin...);
  visit(&Packing::choices, lists.mixture_action...);
  visit(&Packing::choices, lists.mixture_probability...);
}

/// [rank]
std::vector<std::vector<Policy>> gather(const Ranks& ranks, const std::vector<Policy>& own) {
  std::vector<Packing> sizes;
  detail::RuleList sent{.mixture_begin = {}};
  for (const Policy& policy : own) {
    Packing& packing = sizes.emplace_back(policy.shape());
    for_each_array(
        [&](auto size, auto& to, const auto& from) {
          to.append_range(from);
          packing.*size = to.size();
        },
        sent, policy.rules());
  }
  const auto packings = ranks.gather(sizes);
  const auto rules = ranks.gather(sent.rules);
  const auto begins = ranks.gather(sent.mixture_begin);
  const auto actions = ranks.gather(sent.mixture_action);
  const auto probabilities = ranks.gather(sent.mixture_probability);

  std::vector<std::vector<Policy>> all(ranks.size());
  for (unsigned rank = 0; rank < ranks.size(); ++rank) {
    const detail::RuleList heard{rules[rank], begins[rank], actions[rank], probabilities[rank]};
    Packing before{};
    for (const Packing& packing : packings[rank]) {
      detail::RuleList list;
      for_each_array(
          [&](auto end, auto& to, const auto& from) {
            to.assign(from.data() + before.*end, from.data() + packing.*end);
          },
          list, heard);
      const Policy policy = Policy::from_rules(std::move(list), packing.shape);
      // Only the uniform policy itself fits any model.
      all[rank].push_back(policy == Policy::uniform() ? Policy::uniform() : policy);
      before = packing;
    }
  }
  return all;
}

}  // namespace

void require_alike(const Ranks& ranks, std::string_view what,
                   const std::function<model::Hash()>& hash) {
  if (ranks.size() == 1) return;
  const std::vector<std::uint32_t> all = ranks.gather_one(hash().value());
  const auto odd = std::ranges::find_if(all, [&](std::uint32_t own) { return own != all.front(); });
  if (odd == all.end()) return;
  throw InvalidArgument(fmt::format("rank {} has another {} than rank 0; expected the same on all",
                                    odd - all.begin(), what));
}

Division::Division(Ranks ranks, std::uint64_t instances, std::uint64_t replicas)
    : ranks_(std::move(ranks)), instances_(instances), own_(ranks_.portion(instances, replicas)) {}

Division Division::by_replica(Ranks ranks, std::uint64_t instances, std::uint64_t replicas) {
  Division division(std::move(ranks), 1, replicas);
  division.own_.instances = division.instances_ = instances;
  division.own_.envs_before *= instances;
  return division;
}

Division Division::of(Ranks ranks, const Environment& environment, std::uint64_t envs) {
  const std::uint32_t instances = environment.tables().instances();
  return environment.loop() ? by_replica(std::move(ranks), instances, envs / instances)
                            : Division(std::move(ranks), instances, envs / instances);
}

Environment Division::part_of(const Environment& environment) const {
  if (whole_model()) return environment;
  return environment.tables().slice(static_cast<std::uint32_t>(own_.first_instance),
                                    static_cast<std::uint32_t>(own_.instances));
}

Policy Division::part_of(const Policy& policy, const Mdp& whole) const {
  if (whole_model()) return policy;
  policy.check_fits(whole);
  return policy.slice(static_cast<std::uint32_t>(own_.first_instance),
                      static_cast<std::uint32_t>(own_.instances));
}

detail::Quota Division::part_of(detail::Quota quota) const {
  const std::uint64_t longer = std::clamp<std::uint64_t>(quota.longer, own_.first_replica,
                                                         own_.first_replica + own_.replicas);
  return {quota.episodes, static_cast<std::uint32_t>(longer - own_.first_replica)};
}

std::vector<Policy> Division::join(std::vector<Policy> part) const {
  if (own_.ranks == 1) return part;
  if (own_.spare) part.clear();
  return in_order(gather(ranks_, part));
}

Statistics Division::sum(const Statistics& part) const {
  return combined(ranks_, own_.spare ? Statistics{} : part);
}

}  // namespace simulate
}  // namespace rollcast
