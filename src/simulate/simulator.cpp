#include <utility>
#include <variant>

#include <rollcast/error.hpp>
#include <rollcast/simulate.hpp>

#include "simulate/batch.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {
namespace {

/// The arrays of `into`, once each is known to be what a launch will take it for.
detail::RecordView record_view(Trajectories& into, const simulate::Batch& batch, const Mdp& mdp) {
  const std::uint32_t index_bytes = Trajectories::index_bytes(mdp);
  const auto checked = [&](auto& buffer, std::size_t element_bytes) {
    if (into.envs != batch.view().envs || buffer.size() / into.envs < into.steps ||
        sizeof *buffer.data() != element_bytes || !buffer.ordered_with(batch.context())) {
      throw InvalidArgument(
          "the trajectories do not fit this simulator; expected them to be allocated with its "
          "context, its model and its number of environments");
    }
    return buffer.data();
  };
  const auto indices = [&](IndexBuffer& any) {
    return std::visit([&](auto& buffer) -> void* { return checked(buffer, index_bytes); }, any);
  };
  return {.index_bytes = index_bytes,
          .state = indices(into.state),
          .action = indices(into.action),
          .next_state = indices(into.next_state),
          .observation = mdp.observations() > 0 ? indices(into.observation) : nullptr,
          .next_observation = mdp.observations() > 0 ? indices(into.next_observation) : nullptr,
          .reward = checked(into.reward, sizeof(float)),
          .terminated = checked(into.terminated, 1),
          .truncated = checked(into.truncated, 1)};
}

}  // namespace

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
  Mdp mdp;
  simulate::Batch batch;
  simulate::PackedDynamics dynamics;

  State(const Context& context, const Mdp& model, const Policy& policy, const BatchOptions& options)
      : mdp(model), batch(context, model, options), dynamics(context, model, policy) {}

  /// The batch, with its state written even if it has taken no step.
  const simulate::Batch& started() {
    if (batch.at_start()) batch.run(dynamics.view(), 0);
    return batch;
  }
};

Simulator::Simulator(const Context& context, const Mdp& mdp, const Policy& policy,
                     const BatchOptions& options, std::uint64_t expected_steps)
    : state_(std::make_unique<State>(
          context.for_work(static_cast<double>(expected_steps), static_cast<double>(options.envs)),
          mdp, policy, options)) {}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

void Simulator::run(std::uint64_t steps) { state_->batch.run(state_->dynamics.view(), steps); }

Trajectories Simulator::record(std::uint64_t steps) {
  Trajectories made =
      Trajectories::allocate(context(), state_->mdp, steps, state_->batch.view().envs);
  record(made);
  return made;
}

void Simulator::record(Trajectories& into) {
  state_->batch.run(state_->dynamics.view(), into.steps,
                    record_view(into, state_->batch, state_->mdp));
}

void Simulator::restart() { state_->batch.restart(); }

Statistics Simulator::statistics() { return state_->started().statistics(); }

EnvironmentResults Simulator::results() {
  const core::BatchView& batch = state_->started().view();
  return {.state = batch.state, .episodes = batch.episodes, .return_sum = batch.sum};
}

const Context& Simulator::context() const { return state_->batch.context(); }

Rollout rollout(const Context& context, const Mdp& mdp, const Policy& policy,
                const RolloutOptions& options) {
  Simulator simulator(context, mdp, policy, {options.envs, options.seed, options.first_replica},
                      options.steps);
  std::optional<Trajectories> trajectories;
  if (options.record) {
    trajectories = simulator.record(options.steps);
  } else {
    simulator.run(options.steps);
  }
  return {simulator.statistics(), simulator.context().backend(), std::move(trajectories)};
}

}  // namespace rollcast
