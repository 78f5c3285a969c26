#include <rollcast/bandit_stepper.hpp>

#include "bandit/runs.hpp"
#include "simulate/arrays.hpp"

namespace rollcast {

BanditStep BanditStep::to_host() const {
  return {reward.to_host(), pseudo_regret.to_host(), best_arm.to_host(), context.to_host(),
          features.to_host()};
}

struct BanditStepper::State {
  bandit::Runs runs;
  std::size_t count = runs.launch().who.envs;
  BanditStep shown{{runs.context(), count},
                   {runs.context(), count},
                   {runs.context(), count},
                   {runs.context(), count},
                   {runs.context(), count * runs.launch().bandit.feature_count()}};
  Buffer<std::uint32_t> staged_arms;
  Buffer<float> means;

  [[nodiscard]] detail::BanditOutlook outlook() {
    return {shown.context.data(), shown.features.data()};
  }

  void show_first_round() {
    shown.reward.zero();
    shown.pseudo_regret.zero();
    shown.best_arm.zero();
    runs.advance(0, {}, outlook());
  }
};

BanditStepper::BanditStepper(const Context& context, const Bandit& bandit,
                             const BanditStepperOptions& options) {
  bandit.check();
  state_ = std::make_unique<State>(
      State{{context.for_work(0, 0), bandit, {core::AgentKind::kGiven}, options}});
  state_->show_first_round();
}

BanditStepper::BanditStepper(BanditStepper&&) noexcept = default;
BanditStepper& BanditStepper::operator=(BanditStepper&&) noexcept = default;
BanditStepper::~BanditStepper() = default;

const BanditStep& BanditStepper::step(View<std::uint32_t> arms) {
  State& own = *state_;
  const Context& context = own.runs.context();
  BanditStep& shown = own.shown;
  own.runs.advance(1,
                   {.best_arm = shown.best_arm.data(),
                    .reward = shown.reward.data(),
                    .pseudo_regret = shown.pseudo_regret.data()},
                   own.runs.launch().bandit.contexts != 1 ? own.outlook() : detail::BanditOutlook{},
                   simulate::readable(context, "arms", arms, own.count, own.staged_arms));
  if (context.backend() != Backend::kCuda) synchronize();
  return shown;
}

const BanditStep& BanditStepper::current() const { return state_->shown; }

const Buffer<float>& BanditStepper::means() {
  State& own = *state_;
  if (own.means.size() == 0)
    own.means = {own.runs.context(), own.count * own.runs.launch().bandit.arms};
  own.runs.advance(0, {}, {.means = own.means.data()});
  return own.means;
}

void BanditStepper::synchronize() { state_->runs.report_refusals(); }

BanditStep BanditStepper::to_host() {
  synchronize();
  return current().to_host();
}

BanditTotals BanditStepper::save() {
  synchronize();
  return state_->runs.totals();
}

void BanditStepper::restore(const BanditTotals& saved) {
  state_->runs.restore(saved);
  state_->show_first_round();
}

}  // namespace rollcast
