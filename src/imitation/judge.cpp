#include "imitation/judge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/occupancy.hpp>

namespace rollcast::imitation {
namespace {

/// A rule, with quick answers to how likely it is to take an available action.
class Chances {
 public:
  Chances(const core::PolicyView& policy, std::uint32_t rule, std::uint32_t available)
      : policy_(&policy), rule_(rule), available_(available) {}

  [[nodiscard]] double of(std::uint32_t action) const {
    if (rule_ == core::kUniformRule) return 1.0 / available_;
    if (rule_ < core::kMixtureBit) return rule_ == action ? 1 : 0;
    const std::uint32_t* edges = policy_->mixture_begin + (rule_ - core::kMixtureBit);
    const std::uint32_t* end = policy_->mixture_action + edges[1];
    const std::uint32_t* found = std::lower_bound(policy_->mixture_action + edges[0], end, action);
    if (found == end || *found != action) return 0;
    return policy_->mixture_probability[found - policy_->mixture_action];
  }

 private:
  const core::PolicyView* policy_;
  std::uint32_t rule_;
  std::uint32_t available_;
};

std::uint32_t count_available(const core::ModelView& model, std::size_t first_row) {
  std::uint32_t count = 0;
  for (std::uint32_t action = 0; action < model.actions; ++action) {
    count += model.available(first_row + action) ? 1 : 0;
  }
  return count;
}

}  // namespace

Judge::Judge(const Context& context, Mdp mdp, std::optional<Policy> expert,
             const Settings& settings)
    : mdp_(std::move(mdp)),
      settings_(settings),
      cells_(mdp_, settings.per_step || mdp_.steps() > 1),
      expert_(std::move(expert)) {
  if (Chains::pay_off(mdp_, settings.per_step)) chains_.emplace(mdp_);
  if (expert_) of_expert_ = find(context, *expert_);
}

double Judge::expert_value() const {
  if (!expert_) return kUnknown;
  return std::accumulate(of_expert_.values.begin(), of_expert_.values.end(), 0.0) /
         mdp_.instances();
}

std::vector<Marks> Judge::mark(const Context& context, const Policy& policy,
                               std::span<const LabelCount> labels) const {
  const Exact learner = find(context, policy);
  // A learner with one table for all steps has a label wherever any step gave it one.
  const Cells places(mdp_, settings_.per_step && policy.shape().steps > 1);
  std::vector<bool> labelled(places.size());
  for (const LabelCount& label : labels) labelled[places.of(label)] = true;

  std::vector<Marks> marks(mdp_.instances());
  for (std::uint32_t instance = 0; instance < marks.size(); ++instance) {
    Marks& own = marks[instance];
    own.value = learner.values[instance];
    if (!settings_.diagnostics || std::isnan(own.value)) continue;
    own.diagnostics.unlabelled = unlabelled_share(learner, instance, labelled, places);
    if (expert_ && !std::isnan(of_expert_.values[instance]))
      compare(policy, learner, instance, own.diagnostics);
  }
  return marks;
}

Judge::Exact Judge::find(const Context& context, const Policy& policy) const {
  const Mdp mdp = chains_ ? chains_->of(policy) : mdp_;
  const Policy acting = chains_ ? Policy::uniform() : policy;
  Exact exact;
  append(context, mdp, acting, exact);
  return exact;
}

void Judge::append(const Context& context, const Mdp& mdp, const Policy& policy, Exact& to) const {
  const std::size_t size = settings_.diagnostics ? cells_.per_instance() : 0;
  try {
    const std::vector<double> values =
        evaluate(context, mdp, policy, settings_.exact).instance_values;
    if (settings_.diagnostics) {
      std::vector<double> visits =
          occupancy(context, mdp, policy, {settings_.exact.tolerance, cells_.steps > 1}).visits;
      for (std::span<double> left = visits; !left.empty(); left = left.subspan(size)) {
        const std::span<double> own = left.first(size);
        const double total = std::accumulate(own.begin(), own.end(), 0.0);
        for (double& share : own) share /= total;
      }
      to.shares.insert(to.shares.end(), visits.begin(), visits.end());
    }
    to.values.insert(to.values.end(), values.begin(), values.end());
  } catch (const EndlessEpisode&) {
    if (mdp.instances() == 1) {
      to.values.push_back(kUnknown);
      to.shares.insert(to.shares.end(), size, kUnknown);
      return;
    }
    for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
      const Mdp alone = mdp.slice(instance);
      append(context, alone, policy.slice(instance), to);
    }
  }
}

double Judge::unlabelled_share(const Exact& learner, std::uint32_t instance,
                               const std::vector<bool>& labelled, const Cells& places) const {
  double share = 0;
  std::size_t cell = std::size_t{instance} * cells_.per_instance();
  for (LabelCount at{.instance = instance}; at.step < cells_.steps; ++at.step) {
    for (at.state = 0; at.state < cells_.states; ++at.state, ++cell) {
      if (!labelled[places.of(at)]) share += learner.shares[cell];
    }
  }
  return share;
}

void Judge::compare(const Policy& policy, const Exact& learner, std::uint32_t instance,
                    Diagnostics& to) const {
  const core::ModelView model = mdp_.view();
  const bool complete = mdp_.data().info().complete;
  const core::PolicyView own = policy.view();
  const core::PolicyView expert = expert_.value_or(policy).view();
  to.error_on_expert = to.error_on_learner = to.occupancy_ratio = 0;
  std::size_t cell = std::size_t{instance} * cells_.per_instance();
  for (std::uint32_t step = 0; step < cells_.steps; ++step) {
    for (std::uint32_t state = 0; state < cells_.states; ++state, ++cell) {
      const double learners = learner.shares[cell];
      const double experts = of_expert_.shares[cell];
      if (learners == 0 && experts == 0) continue;
      const std::size_t first = model.first_row(instance, step, state);
      const Chances chances(own, own.rule(instance, step, state),
                            complete ? model.actions : count_available(model, first));
      double error = 0;
      expert.for_each_action(expert.rule(instance, step, state), model, first,
                             [&](std::uint32_t action, double probability) {
                               error += std::max(probability - chances.of(action), 0.0);
                             });
      to.error_on_expert += experts * error;
      to.error_on_learner += learners * error;
      to.occupancy_ratio = std::max(to.occupancy_ratio, learners / experts);
    }
  }
}

}  // namespace rollcast::imitation
