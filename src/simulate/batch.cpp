#include "simulate/batch.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

#include "model/checks.hpp"

namespace rollcast::simulate {
namespace {

/// `record`, from `transitions` further on.
detail::RecordView after(detail::RecordView record, std::size_t transitions,
                         std::size_t own_bytes) {
  if (record.index_bytes == 0) return record;
  for (void** indices : {&record.state, &record.action, &record.next_state, &record.observation,
                         &record.next_observation}) {
    if (*indices == nullptr) continue;
    *indices = static_cast<std::byte*>(*indices) + transitions * record.index_bytes;
  }
  for (void** states : {&record.own_state, &record.own_next_state}) {
    if (*states != nullptr) *states = static_cast<std::byte*>(*states) + transitions * own_bytes;
  }
  record.reward += transitions;
  record.terminated += transitions;
  record.truncated += transitions;
  return record;
}

}  // namespace

void check_shared_equally(std::string_view what, std::uint64_t count, std::uint64_t most,
                          const Mdp& mdp) {
  model::check_range(fmt::format("the number of {}", what), count, 1, most);
  if (count % mdp.instances() != 0) {
    throw InvalidArgument(
        fmt::format("the number of {} is {}; expected a multiple of the {} instances", what, count,
                    mdp.instances()));
  }
}

core::Population populate(const Mdp& mdp, std::uint64_t envs, std::uint64_t first_replica) {
  check_shared_equally("environments", envs, kMaxEnvs, mdp);
  const std::uint64_t replicas = envs / mdp.instances();
  model::check_range("the first replica", first_replica, 0, core::kMaxIdentity - replicas);
  return {.envs = static_cast<std::uint32_t>(envs),
          .replicas = static_cast<std::uint32_t>(replicas),
          .instances = mdp.instances(),
          .first_instance = mdp.first_instance(),
          .first_replica = first_replica};
}

detail::RecordView record_view(Trajectories& into, const Context& context,
                               const Environment& environment, std::uint32_t envs) {
  const Mdp& mdp = environment.tables();
  const std::uint32_t index_bytes = Trajectories::index_bytes(mdp);
  const auto checked = [&](auto& buffer, std::size_t element_bytes, std::size_t each = 1) {
    if (into.envs != envs || buffer.size() / each / into.envs < into.steps ||
        sizeof *buffer.data() != element_bytes || !buffer.ordered_with(context)) {
      throw InvalidArgument(
          "the trajectories do not fit this simulator; expected them to be allocated with its "
          "context, its model and its number of environments");
    }
    return buffer.data();
  };
  const auto indices = [&](IndexBuffer& any) {
    return std::visit([&](auto& buffer) -> void* { return checked(buffer, index_bytes); }, any);
  };
  const std::size_t own_bytes = environment.loop() ? environment.loop()->facts().state_bytes : 0;
  const auto own = [&](Buffer<std::byte>& states) {
    return states.size() > 0 && own_bytes > 0 ? checked(states, 1, own_bytes) : nullptr;
  };
  return {.index_bytes = index_bytes,
          .state = indices(into.state),
          .action = indices(into.action),
          .next_state = indices(into.next_state),
          .observation = mdp.observations() > 0 ? indices(into.observation) : nullptr,
          .next_observation = mdp.observations() > 0 ? indices(into.next_observation) : nullptr,
          .reward = checked(into.reward, sizeof(float)),
          .terminated = checked(into.terminated, 1),
          .truncated = checked(into.truncated, 1),
          .own_state = own(into.own_state),
          .own_next_state = own(into.own_next_state)};
}

Batch::Batch(Context context, const Environment& environment, const BatchOptions& options)
    : Batch(std::move(context), environment,
            populate(environment.tables(), options.envs, options.first_replica), options.seed) {}

Batch::Batch(Context context, const Environment& environment, const core::Population& who,
             std::uint64_t seed)
    : context_(std::move(context)) {
  core::BatchView& batch = launch_.batch;
  batch = {who};
  const std::size_t envs = who.envs;
  const bool observed = environment.tables().observations() > 0;
  context_.require_memory(static_cast<double>(envs) * (2 * 4 + 4 * 8 + 2 * 8), "the environments");
  words_ = Buffer<std::uint32_t>(context_, (observed ? 3 : 2) * envs);
  reals_ = Buffer<double>(context_, 4 * envs);
  counts_ = Buffer<std::uint64_t>(context_, 2 * envs);
  launch_.key = core::PhiloxKey::from_seed(seed);
  batch.state = words_.data();
  batch.age = words_.data() + envs;
  batch.observation = observed ? words_.data() + 2 * envs : nullptr;
  batch.weight = reals_.data();
  batch.earned = reals_.data() + envs;
  batch.sum = reals_.data() + 2 * envs;
  batch.squares = reals_.data() + 3 * envs;
  batch.episodes = counts_.data();
  batch.steps = counts_.data() + envs;
  if (environment.loop()) launch_.own = own_.emplace(context_, environment, who.envs).view();
}

void Batch::restart(std::uint32_t round, std::uint32_t first_repeat) {
  launch_.batch.first_repeat = first_repeat;
  launch_.round = round;
  launch_.first_step = 0;
}

void Batch::run(const core::Dynamics& dynamics, std::uint64_t steps, detail::RecordView record) {
  const std::uint64_t most = std::numeric_limits<std::uint64_t>::max() / view().envs;
  model::check_range("the number of steps", steps, 0, most - launch_.first_step);
  launch_.dynamics = dynamics;
  launch_.quota = {};
  std::uint64_t taken = 0;
  do {
    if (taken > 0) context_.report(static_cast<double>(taken) / static_cast<double>(steps));
    launch_.record = after(record, taken * view().envs, own_ ? own_->state_bytes() : 0);
    launch(static_cast<std::uint32_t>(std::min<std::uint64_t>(steps - taken, steps_per_launch())));
    taken += launch_.steps;
  } while (taken < steps);
}

Statistics Batch::play(const core::Dynamics& dynamics, detail::Quota quota) {
  while (!advance(dynamics, quota, steps_per_launch())) {
    context_.report(fraction_of(quota, 0));
  }
  return statistics();
}

bool Batch::advance(const core::Dynamics& dynamics, detail::Quota quota, std::uint32_t steps) {
  launch_.dynamics = dynamics;
  launch_.quota = quota;
  launch_.record = {};
  launch(steps);
  return quota.set() && statistics().episodes == episodes_in(quota);
}

double Batch::fraction_of(detail::Quota quota, std::uint64_t steps) const {
  if (!quota.set()) return static_cast<double>(launch_.first_step) / static_cast<double>(steps);
  return static_cast<double>(statistics().episodes) / static_cast<double>(episodes_in(quota));
}

std::uint64_t Batch::episodes_in(detail::Quota quota) const {
  const std::uint64_t groups = view().envs / view().replicas;
  return std::uint64_t{quota.episodes} * view().envs + quota.longer * groups;
}

Statistics Batch::statistics() const {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  if (!totals_) totals_ = context_.engine()->summarize(view());
  const core::Totals& totals = *totals_;
  const double episodes = totals.episodes > 0 ? static_cast<double>(totals.episodes) : kUnknown;
  return {.steps = totals.steps,
          .episodes = totals.episodes,
          .mean_return = totals.sum / episodes,
          .mean_squared_return = totals.squares / episodes,
          .mean_length = static_cast<double>(totals.episode_steps) / episodes,
          .total_return = totals.sum + totals.unfinished,
          .digest = totals.digest};
}

std::uint32_t Batch::steps_per_launch() const {
  // Fewer steps than this would not repay loading and storing the state.
  constexpr std::uint64_t kFewest = 64;
  const std::uint64_t work = std::uint64_t{view().envs} * (own_ ? detail::OwnLoop::kCost : 1);
  const std::uint64_t steps = context_.engine()->work_per_launch() / work / kFewest * kFewest;
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(steps, kFewest, detail::kMaxLaunchSteps));
}

void Batch::launch(std::uint32_t steps) {
  launch_.steps = steps;
  totals_.reset();
  if (own_) {
    own_->advance(launch_);
  } else {
    context_.engine()->advance(launch_);
  }
  launch_.first_step += steps;
}

}  // namespace rollcast::simulate
