#include <utility>

#include <rollcast/simulate.hpp>

#include "simulate/batch.hpp"
#include "simulate/division.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {

Statistics& Statistics::operator+=(const Statistics& part) {
  const bool first = episodes == 0;
  steps += part.steps;
  episodes += part.episodes;
  total_return += part.total_return;
  digest += part.digest;
  const double share = static_cast<double>(part.episodes) / static_cast<double>(episodes);
  for (const auto mean :
       {&Statistics::mean_return, &Statistics::mean_squared_return, &Statistics::mean_length}) {
    if (first) {
      this->*mean = part.*mean;
    } else if (part.episodes > 0) {
      this->*mean += share * (part.*mean - this->*mean);
    }
  }
  return *this;
}

struct Simulator::State {
  Environment environment;
  simulate::Batch batch;
  simulate::PackedDynamics dynamics;

  State(const Context& context, const Environment& given, const Policy& policy,
        const BatchOptions& options)
      : environment(given), batch(context, given, options), dynamics(context, given, policy) {}

  /// The batch, with its state written even if it has taken no step.
  const simulate::Batch& started() {
    if (batch.at_start()) batch.run(dynamics.view(), 0);
    return batch;
  }
};

Simulator::Simulator(const Context& context, const Environment& environment, const Policy& policy,
                     const BatchOptions& options, std::uint64_t expected_steps)
    : state_(std::make_unique<State>(
          simulate::context_for(context, environment, static_cast<double>(expected_steps),
                                static_cast<double>(options.envs)),
          environment, policy, options)) {}

Simulator::Simulator(const Context& context, const Fused& fused, const BatchOptions& options,
                     std::uint64_t expected_steps)
    : Simulator(context, fused.erased, Policy::uniform(), options, expected_steps) {}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

void Simulator::run(std::uint64_t steps) { state_->batch.run(state_->dynamics.view(), steps); }

Trajectories Simulator::record(std::uint64_t steps) {
  Trajectories made =
      Trajectories::allocate(context(), state_->environment, steps, state_->batch.view().envs);
  record(made);
  return made;
}

void Simulator::record(Trajectories& into) {
  state_->batch.run(
      state_->dynamics.view(), into.steps,
      simulate::record_view(into, context(), state_->environment, state_->batch.view().envs));
}

void Simulator::restart() { state_->batch.restart(); }

Statistics Simulator::statistics() { return state_->started().statistics(); }

EnvironmentResults Simulator::results() {
  const core::BatchView& batch = state_->started().view();
  return {.state = batch.state, .episodes = batch.episodes, .return_sum = batch.sum};
}

const Context& Simulator::context() const { return state_->batch.context(); }

Rollout rollout(const Context& context, const Environment& environment, const Policy& policy,
                const RolloutOptions& options) {
  const Ranks& ranks = context.ranks();
  return ranks.together([&]() -> Rollout {
    const Mdp& mdp = environment.tables();
    simulate::check_shared_equally("environments", options.envs, kMaxEnvs * ranks.size(), mdp);
    require_alike(ranks, mdp, policy);
    simulate::require_alike(ranks, "set of options", [&] {
      return model::Hash().add(options.envs, options.steps, options.seed, options.first_replica);
    });
    const auto division = simulate::Division::of(ranks, environment, options.envs);
    const Portion& own = division.own();
    Simulator simulator(context, division.part_of(environment), division.part_of(policy, mdp),
                        {own.envs(), options.seed, options.first_replica + own.first_replica},
                        options.steps);
    std::optional<Trajectories> trajectories;
    if (options.record && !own.spare) {
      trajectories = simulator.record(options.steps);
    } else {
      simulator.run(options.steps);
    }
    return {division.sum(simulator.statistics()), simulator.context().backend(),
            std::move(trajectories), own};
  });
}

Rollout rollout(const Context& context, const Fused& fused, const RolloutOptions& options) {
  return rollout(context, fused.erased, Policy::uniform(), options);
}

}  // namespace rollcast
