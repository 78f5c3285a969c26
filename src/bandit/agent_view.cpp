#include "bandit/agent_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bandit/limits.hpp"

namespace rollcast::bandit {
namespace {

using core::AgentKind;
using core::AgentView;

float checked(std::string_view name, double value, double least, double most = kLargest) {
  check_number(name, value, least, most);
  return static_cast<float>(value);
}

struct Adapt {
  const Bandit* bandit;

  AgentView operator()(const agents::Uniform& /*agent*/) const { return {AgentKind::kUniform}; }

  AgentView operator()(const agents::Fixed& agent) const {
    check_policy(*bandit, agent.arms);
    return {.kind = AgentKind::kFixed,
            .arms = agent.arms.data(),
            .arm_count = static_cast<std::uint32_t>(agent.arms.size())};
  }

  AgentView operator()(const agents::EpsilonGreedy& agent) const {
    return {.kind = AgentKind::kGreedy,
            .explore = checked("epsilon", agent.epsilon, 0, 1),
            .initial = checked("initial", agent.initial, -kLargest)};
  }

  AgentView operator()(const agents::Ucb1& agent) const {
    return {.kind = AgentKind::kUcb,
            .scale = checked("c", agent.c.value_or(bandit->deviation.value_or(1)), 0)};
  }

  /// The divergence of Gaussians turns its bound into UCB1's.
  AgentView operator()(const agents::KlUcb& /*agent*/) const {
    return bandit->deviation ? (*this)(agents::Ucb1{}) : AgentView{AgentKind::kKlUcb};
  }

  AgentView operator()(const agents::Thompson& /*agent*/) const {
    return {.kind = bandit->deviation ? AgentKind::kGaussianThompson : AgentKind::kBetaThompson,
            .scale = static_cast<float>(bandit->deviation.value_or(0))};
  }

  AgentView operator()(const agents::Exp3& agent) const {
    if (bandit->deviation)
      throw InvalidArgument("the rewards are Gaussian; exp3 needs rewards from 0 to 1");
    return {.kind = AgentKind::kExp3,
            .explore = checked("gamma", agent.gamma, 0, 1),
            .scale = agent.eta ? checked("eta", *agent.eta, 1 / kLargest, kLargestFactor) : 0};
  }

  AgentView operator()(const agents::LinUcb& agent) const {
    return linear(AgentKind::kLinUcb, checked("alpha", agent.alpha.value_or(usual_scale(1)), 0),
                  agent.ridge);
  }

  AgentView operator()(const agents::LinearThompson& agent) const {
    return linear(AgentKind::kLinearThompson,
                  checked("scale", agent.scale.value_or(usual_scale(0.5)), 0), agent.ridge);
  }

 private:
  static constexpr double kLeastRidge = 1 / kLargestFactor;

  /// An agent that takes theta for shorter than it is stops exploring too soon.
  [[nodiscard]] double fitting_ridge() const {
    const std::vector<double>& theta = bandit->theta;
    return 1 / std::max(1.0, std::inner_product(theta.begin(), theta.end(), theta.begin(), 0.0));
  }

  /// It makes up for a ridge that cannot be as small as would fit.
  [[nodiscard]] double usual_scale(double least) const {
    return std::max(least * std::max(1.0, std::sqrt(kLeastRidge / fitting_ridge())),
                    bandit->deviation.value_or(0));
  }

  [[nodiscard]] AgentView linear(AgentKind kind, float scale, std::optional<double> ridge) const {
    if (bandit->dimension == 0) {
      throw InvalidArgument(
          "the bandit has no features; a linear agent needs linear, linear-contextual or "
          "classification");
    }
    return {.kind = kind,
            .scale = scale,
            .initial = checked("ridge", ridge.value_or(std::max(fitting_ridge(), kLeastRidge)),
                               kLeastRidge)};
  }
};

}  // namespace

AgentView view_of(const Agent& agent, const Bandit& bandit) {
  return std::visit(Adapt{&bandit}, agent);
}

}  // namespace rollcast::bandit

void rollcast::check_fits(const Agent& agent, const Bandit& bandit) {
  static_cast<void>(bandit::view_of(agent, bandit));
}
