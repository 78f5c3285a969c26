#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/detail/step_launch.hpp>
#include <rollcast/detail/stepper_work.hpp>
#include <rollcast/error.hpp>
#include <rollcast/stepper.hpp>

#include "backend/for_each.hpp"
#include "model/checks.hpp"
#include "simulate/arrays.hpp"
#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {
namespace {

constexpr std::size_t kEnvsAtATime = 1U << 14;
constexpr double kBytesPerEnv = 96;

/// Refuses a saved state that would send a step outside the tables.
void check_fits(const StepperState& saved, const Mdp& mdp, const detail::StepperView& batch) {
  const std::size_t envs = batch.who.envs;
  if (saved.state.size() != envs || saved.age.size() != envs || saved.resets.size() != envs ||
      saved.observation.size() != (mdp.observations() > 0 ? envs : 0)) {
    throw InvalidArgument(
        fmt::format("the saved state does not fit; expected that of a stepper with this model and "
                    "{} environments",
                    envs));
  }
  for (const std::uint32_t state : saved.state)
    model::check_index("the saved state", state, mdp.states());
  for (const std::uint32_t seen : saved.observation) {
    model::check_index("the saved observation", seen, mdp.observations());
  }
  for (const std::uint32_t age : saved.age) {
    if (age == StepperState::kEnded && batch.auto_reset != AutoReset::kSameStep) continue;
    model::check_index("the saved age", age, mdp.horizon().value_or(StepperState::kEnded));
  }
}

}  // namespace

Outcomes Outcomes::to_host() const {
  return {next_state.to_host(), next_observation.to_host(), reward.to_host(), terminated.to_host()};
}

Step Step::to_host() const {
  return {Outcomes::to_host(), truncated.to_host(), state.to_host(), observation.to_host()};
}

struct Stepper::State {
  Context context;
  Mdp mdp;
  core::Population who;
  simulate::PackedDynamics dynamics = simulate::PackedDynamics::for_given_actions(context, mdp);
  detail::StepLaunch launch{};
  detail::StepperView& batch = launch.batch;

  Step shown;
  std::vector<Buffer<std::uint32_t>> words;
  Buffer<std::uint64_t> clock;
  Buffer<std::uint64_t> resets;
  Buffer<std::uint32_t> staged_actions;
  Buffer<std::uint8_t> staged_mask;
  Buffer<std::uint8_t> action_mask;

  State(const Context& given, Mdp model, const StepperOptions& options)
      : context(given.for_work(0, 0)),
        mdp(std::move(model)),
        who(simulate::populate(mdp, options.envs, options.first_replica)) {
    const std::size_t envs = who.envs;
    context.require_memory(kBytesPerEnv * who.envs, "the environments");
    batch = {dynamics.view(), who, core::PhiloxKey::from_seed(options.seed), options.auto_reset};
    const auto zeroed = [&]<class T>(Buffer<T>& owner, std::size_t size) {
      owner = Buffer<T>(context, size);
      owner.zero();
      return owner.data();
    };
    batch.state = zeroed(shown.state, envs);
    batch.observation = zeroed(shown.observation, mdp.observations() > 0 ? envs : 0);
    batch.truncated = zeroed(shown.truncated, envs);
    batch.last = simulate::allocate(context, mdp, envs, shown);
    batch.clock = zeroed(clock, envs);
    batch.resets = zeroed(resets, envs);
    for (auto* array : {&batch.age, &batch.frozen, &batch.refused_action, &batch.instance}) {
      *array = zeroed(words.emplace_back(), envs);
    }
    batch.alarm = zeroed(words.emplace_back(), 1);
    batch.origin = zeroed(words.emplace_back(), batch.word_at(4, 0));
    batch.words = zeroed(words.emplace_back(), batch.word_at(4, 0));
    for_each_env(detail::OpenEnvironment{batch, 0});
    for_each_env(detail::ResetEnvironment{batch, nullptr});
  }

  template <class Work>
  void for_each_env(const Work& work) const {
    backend::for_each(context, who.envs, kEnvsAtATime, work);
  }

  /// Thaws every frozen environment, and throws for the first.
  void report_refusals() const {
    const std::vector<std::uint32_t> frozen = simulate::download(context, batch.frozen, who.envs);
    context.engine()->zero(batch.frozen, who.envs * sizeof *batch.frozen);
    context.engine()->zero(batch.alarm, sizeof *batch.alarm);
    const auto env = static_cast<std::uint32_t>(std::ranges::find(frozen, 1U) - frozen.begin());
    const auto others = std::ranges::count(frozen, 1U) - 1;
    throw InvalidArgument(
        fmt::format("environment {}: {}{}", env, why_refused(env),
                    others > 0 ? fmt::format(" (and {} more refused theirs)", others) : ""));
  }

  [[nodiscard]] std::string why_refused(std::uint32_t env) const {
    const auto own = [&](const std::uint32_t* array) {
      return simulate::download_one(context, array + env);
    };
    const std::uint32_t age = own(batch.age);
    const std::uint32_t action = own(batch.refused_action);
    if (age == core::kEndedAge)
      return "its episode has ended; expected a reset before the next action";
    if (action >= mdp.actions()) {
      return fmt::format("action {} is out of range; expected 0 to {}", action, mdp.actions() - 1);
    }
    const At at{.step = mdp.steps() > 1 ? age : 0, .instance = env / who.replicas};
    return fmt::format("action {} is unavailable in {}", mdp.action_names()[action],
                       mdp.describe(own(batch.state), at));
  }
};

Stepper::Stepper(const Context& context, const Mdp& mdp, const StepperOptions& options)
    : state_(std::make_unique<State>(context, mdp, options)) {}

Stepper::Stepper(Stepper&&) noexcept = default;
Stepper& Stepper::operator=(Stepper&&) noexcept = default;
Stepper::~Stepper() = default;

const Step& Stepper::step(View<std::uint32_t> actions) {
  State& own = *state_;
  own.launch.actions =
      simulate::readable(own.context, "actions", actions, own.who.envs, own.staged_actions);
  if (own.context.engine()->run(own.launch) == detail::Refusals::kSome) own.report_refusals();
  return own.shown;
}

const Step& Stepper::reset() {
  state_->for_each_env(detail::ResetEnvironment{state_->batch, nullptr});
  return current();
}

const Step& Stepper::reset(View<std::uint8_t> mask) {
  State& own = *state_;
  own.for_each_env(detail::ResetEnvironment{
      own.batch, simulate::readable(own.context, "resets", mask, own.who.envs, own.staged_mask)});
  return current();
}

const Step& Stepper::current() const { return state_->shown; }

const Buffer<std::uint8_t>& Stepper::action_mask() {
  State& own = *state_;
  if (own.action_mask.size() == 0) {
    const std::size_t size = std::size_t{own.who.envs} * own.mdp.actions();
    own.context.require_memory(static_cast<double>(size), "the action mask");
    own.action_mask = Buffer<std::uint8_t>(own.context, size);
  }
  own.for_each_env(
      detail::WriteActionMask{own.batch, own.mdp.view(own.context), own.action_mask.data()});
  return own.action_mask;
}

void Stepper::synchronize() {
  if (simulate::download_one(context(), state_->batch.alarm) != 0) state_->report_refusals();
}

Step Stepper::to_host() {
  synchronize();
  return current().to_host();
}

StepperState Stepper::save() {
  synchronize();
  const detail::StepperView& batch = state_->batch;
  const std::size_t envs = batch.who.envs;
  return {
      .steps = simulate::download_one(context(), batch.clock),
      .state = simulate::download(context(), batch.state, envs),
      .observation = simulate::download(context(), batch.observation, current().observation.size()),
      .age = simulate::download(context(), batch.age, envs),
      .resets = simulate::download(context(), batch.resets, envs)};
}

void Stepper::restore(const StepperState& saved) {
  const detail::StepperView& batch = state_->batch;
  check_fits(saved, state_->mdp, batch);
  const auto upload = [&]<class T>(T* to, const std::vector<T>& from) {
    if (!from.empty()) context().engine()->upload(to, from.data(), from.size() * sizeof(T));
  };
  upload(batch.state, saved.state);
  upload(batch.observation, saved.observation);
  upload(batch.age, saved.age);
  upload(batch.resets, saved.resets);
  context().engine()->zero(batch.alarm, sizeof *batch.alarm);
  state_->for_each_env(detail::OpenEnvironment{batch, saved.steps});
}

const Context& Stepper::context() const { return state_->context; }

}  // namespace rollcast
