#include "imitation/collector.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include <rollcast/detail/engine.hpp>

#include "simulate/arrays.hpp"

namespace rollcast::imitation {
namespace {

/// Appends the steps of a LessonView's record that were taken.
void read_record(std::span<const std::uint32_t> record, const Heat& heat, std::uint32_t round,
                 std::vector<Demonstration>& to) {
  const core::Population& who = heat.batch->view();
  for (; !record.empty(); record = record.subspan(std::size_t{detail::kLessonWords} * who.envs)) {
    for (std::uint32_t env = 0; env < who.envs; ++env) {
      const auto word = [&](std::size_t which) { return record[which * who.envs + env]; };
      const auto flag = [&](std::uint32_t bit) { return (word(detail::kFlags) & bit) != 0; };
      if (!flag(detail::kActive)) continue;
      to.push_back({.repeat = heat.first + env / who.replicas / who.instances,
                    .round = round,
                    .instance = who.instance_of(env),
                    .replica = static_cast<std::uint32_t>(who.identity(env).replica),
                    .step = word(detail::kAge),
                    .state = word(detail::kState),
                    .label = word(detail::kLabel),
                    .action = word(detail::kAction),
                    .reward = core::bits_as<float>(word(detail::kReward)),
                    .next_state = word(detail::kNextState),
                    .terminated = flag(detail::kTerminated),
                    .truncated = flag(detail::kEnded) && !flag(detail::kTerminated),
                    .expert_acted = flag(detail::kExpertActed)});
    }
  }
}

/// Growing and sorting a list of them takes three times its size.
void require_room_for(double demonstrations) {
  Context::reference().require_memory(3 * demonstrations * sizeof(Demonstration),
                                      "the trajectories");
}

/// Nothing can be proved of a function, so an episode that it keeps going is given up on.
void check_not_endless(const Mdp& mdp, detail::Quota quota, std::uint64_t steps) {
  constexpr std::uint64_t kLongest = 1U << 20;
  if (mdp.horizon() || mdp.discount() < 1 || !quota.set() || steps / quota.episodes < kLongest)
    return;
  throw InvalidArgument(fmt::format(
      "an episode with the expert has not ended in {} steps; expected a horizon, a discount or a "
      "number of steps",
      kLongest));
}

}  // namespace

Collector::Collector(const Context& context, const Mdp& mdp, const Plan& plan, Oracle& oracle,
                     Settings settings)
    : context_(context),
      mdp_(mdp),
      oracle_(&oracle),
      settings_(settings),
      cells_(mdp, settings.per_step),
      arena_(context, mdp, plan),
      tutor_(context, mdp, oracle) {}

Collected Collector::collect(std::span<const Policy> policies, std::uint32_t round, double beta) {
  const auto threshold = static_cast<std::uint32_t>(std::llround(beta * 0x1p31));
  const bool is_table = oracle_->expert().table().has_value();
  // Otherwise the labels follow from the visits, or are asked for afterwards.
  const bool draws_labels = !oracle_->deterministic() && (is_table || threshold > 0);
  detail::LessonView lessons{.set = draws_labels || threshold > 0 || settings_.keeps_trajectories,
                             .labels = draws_labels ? mdp_.actions() : 0};
  const std::uint64_t counters = std::uint64_t{cells_.size()} * std::max(lessons.labels, 1U);
  model::check_range("the number of label counters", counters, 1, core::kMixtureBit);
  context_.require_memory(8.0 * static_cast<double>(counters), "the label counters");
  if (settings_.keeps_trajectories) {
    const Plan& plan = arena_.plan();
    require_room_for(static_cast<double>(policies.size() * plan.who.envs) *
                     static_cast<double>(plan.steps + plan.quota.episodes));
  }

  Collected collected{.data = {.per_step = settings_.per_step}};
  const bool may_fold = threshold == 0 && cells_.steps == 1;
  arena_.for_each_heat(policies, {round, may_fold, counters}, [&](const Heat& heat) {
    const auto size = static_cast<std::uint32_t>(counters * heat.repeats);
    if (counts_.size() != size) counts_ = Buffer<std::uint64_t>(context_, size);
    counts_.zero();
    heat.batch->count_visits({counts_.data(), size, cells_.per_instance(), cells_.per_step()});
    if (lessons.set) lessons.teacher = tutor_.teacher(threshold, heat.batch->view().envs);
    play(heat, lessons, round, collected.data);
    collected.statistics += heat.batch->statistics();
    read_counts(heat, lessons.labels, collected.data);
  });
  if (draws_labels && is_table) oracle_->charge(collected.statistics.steps);
  std::ranges::stable_sort(collected.data.trajectories, {}, [](const Demonstration& d) {
    return std::tie(d.repeat, d.instance, d.replica);
  });
  return collected;
}

void Collector::play(const Heat& heat, detail::LessonView lessons, std::uint32_t round,
                     DataSet& data) {
  simulate::Batch& batch = *heat.batch;
  const Plan& plan = arena_.plan();
  const bool consults = lessons.teacher.beta > 0 && !oracle_->expert().table();
  std::uint32_t stride = consults ? 1 : batch.steps_per_launch();
  Buffer<std::uint32_t> record;
  if (settings_.keeps_trajectories) {
    constexpr std::uint32_t kRecordedAtATime = 1U << 20;
    stride = std::clamp(kRecordedAtATime / batch.view().envs, 1U, std::min(stride, 64U));
    record = {context_, std::size_t{stride} * detail::kLessonWords * batch.view().envs};
    lessons.record = record.data();
  }
  batch.take_lessons(lessons);

  if (consults) batch.advance(heat.dynamics, plan.quota, 0);
  bool done = false;
  for (std::uint64_t taken = 0; !done;) {
    if (taken > 0) context_.report(batch.fraction_of(plan.quota, plan.steps));
    if (consults) {
      check_not_endless(mdp_, plan.quota, taken);
      tutor_.consult(batch.view(), plan.quota);
    }
    const auto steps = static_cast<std::uint32_t>(
        plan.quota.set() ? stride : std::min<std::uint64_t>(stride, plan.steps - taken));
    if (lessons.record != nullptr) record.zero();  // Environments that are done write nothing.
    taken += steps;
    done = batch.advance(heat.dynamics, plan.quota, steps) || taken == plan.steps;
    if (lessons.record == nullptr) continue;
    read_record(simulate::download(context_, record.data(), record.size()), heat, round,
                data.trajectories);
    require_room_for(static_cast<double>(data.trajectories.size()));
  }
}

void Collector::read_counts(const Heat& heat, std::uint32_t labels, DataSet& data) const {
  detail::Engine& engine = *context_.engine();
  Buffer<detail::Tally> found(context_,
                              engine.find_tallies(counts_.data(), counts_.size(), nullptr));
  engine.find_tallies(counts_.data(), counts_.size(), found.data());
  for (const auto& [counter, count] : simulate::download(context_, found.data(), found.size())) {
    const auto index = static_cast<std::uint32_t>(counter);
    const std::uint32_t visit = labels > 0 ? index / labels : index;
    const std::uint32_t cell = visit % cells_.size();
    const auto [step, instance] = cells_.at(cell);
    data.counts.push_back({heat.first + visit / cells_.size(), instance, step, cells_.state(cell),
                           labels > 0 ? index % labels : kUnlabelled, count});
  }
}

}  // namespace rollcast::imitation
