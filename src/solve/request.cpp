#include "solve/request.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>

#include "model/checks.hpp"

namespace rollcast::exact {
namespace {

/// What a discounted model that mixes well takes, in sweeps of all its outcomes.
constexpr std::uint64_t kTypicalSweeps = 20;

/// Context::for_work counts the steps of a rollout. A thread visits about this many outcomes in
/// the time of one, and one outcome or value crosses the bus to a GPU.
constexpr double kOutcomesPerStep = 3;

/// With fewer outcomes than this, a sweep is over before other threads could join it.
constexpr std::uint64_t kOutcomesWorthSharing = 1U << 15;
/// A block would take too long over one sweep of more.
constexpr std::uint64_t kMostOutcomesForABlock = 1U << 22;

}  // namespace

core::Objective checked_objective(const Mdp& mdp, const SolveOptions& options) {
  if (!std::isfinite(options.tolerance) || options.tolerance <= 0) {
    throw InvalidArgument(
        fmt::format("the tolerance is {}; expected a finite number above 0", options.tolerance));
  }
  const std::uint32_t horizon = mdp.horizon().value_or(0);
  if (std::uint64_t{horizon} * mdp.states() > kMaxHorizonValues / mdp.instances()) {
    throw InvalidArgument(
        fmt::format("instances x horizon x states is {} x {} x {}; expected at most {} values in "
                    "all, so shorten the horizon or use a discount instead",
                    mdp.instances(), horizon, mdp.states(), kMaxHorizonValues));
  }
  return {.horizon = horizon, .discount = mdp.discount(), .tolerance = options.tolerance};
}

Effort guess_effort(const Mdp& mdp) {
  const std::uint64_t outcomes = mdp.outcome_count() / mdp.instances() / mdp.steps();
  const std::uint64_t rows = std::uint64_t{mdp.states()} * mdp.actions();
  return {.outcomes = std::max(outcomes, rows), .sweeps = mdp.horizon().value_or(kTypicalSweeps)};
}

Team team_for(const Context& context, std::uint32_t instances, const Effort& effort) {
  if (context.backend() != Backend::kCuda) {
    const bool shares = effort.outcomes >= kOutcomesWorthSharing && instances < context.threads();
    return shares ? Team::kWholeBackEnd : Team::kThread;
  }
  const bool shares =
      effort.outcomes > kMostOutcomesForABlock ||
      (instances < kManyBlocks && effort.outcomes >= kOutcomesWorthSharing * instances);
  return shares ? Team::kWholeBackEnd : Team::kBlock;
}

Context context_for(const Context& context, const Mdp& mdp, std::uint64_t sweeps) {
  if (context.backend() != Backend::kAuto) return context;
  // A model on a GPU stays there: nothing on the host is quicker than not copying it.
  if (!mdp.data().made_on_host()) return context.for_work(1, core::kUnbounded);
  const double states = static_cast<double>(mdp.states()) * mdp.instances();
  const double visits_per_state =
      static_cast<double>(guess_effort(mdp).outcomes * sweeps) / mdp.states();
  const double copied =
      static_cast<double>(mdp.outcome_count()) + states * mdp.horizon().value_or(1);
  const double saved = visits_per_state * states / kOutcomesPerStep - copied * context.threads();
  return context.for_work(visits_per_state, std::max(saved, 0.0) / visits_per_state);
}

Backend host_backend(const Context& context) {
  return context.backend() == Backend::kReference ? Backend::kReference : Backend::kCpu;
}

std::string for_instance(const Mdp& mdp, std::uint32_t instance) {
  if (mdp.instances() == 1 && mdp.first_instance() == 0) return "";
  return fmt::format(" for instance {}", mdp.first_instance() + instance);
}

std::uint32_t checked_place(const core::ModelShape& shape, std::uint32_t state, At at) {
  const std::uint32_t step = shape.steps > 1 ? at.step : 0;
  const std::uint32_t instance = shape.instances > 1 ? at.instance : 0;
  model::check_index("state", state, shape.states);
  model::check_index("step", step, shape.steps);
  model::check_index("instance", instance, shape.instances);
  return (instance * shape.steps + step) * shape.states + state;
}

Starts::Starts(const Context& context, const Mdp& mdp) : view_(mdp.view(context)) {
  if (context.backend() != Backend::kCuda) return;
  const detail::ModelBuffers& arrays = mdp.data().arrays(context);
  begin_ = arrays.start_begin.to_host();
  state_ = arrays.start_state.to_host();
  probability_ = arrays.start_probability.to_host();
  view_.start_begin = begin_.data();
  view_.start_state = state_.data();
  view_.start_probability = probability_.data();
}

}  // namespace rollcast::exact
