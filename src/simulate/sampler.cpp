#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/detail/query_launch.hpp>
#include <rollcast/error.hpp>
#include <rollcast/sampler.hpp>
#include <rollcast/simulate.hpp>

#include "model/checks.hpp"
#include "simulate/arrays.hpp"
#include "simulate/packed_dynamics.hpp"

namespace rollcast {

struct Sampler::State {
  Context context;
  Mdp mdp;
  simulate::PackedDynamics dynamics = simulate::PackedDynamics::for_given_actions(context, mdp);
  core::PhiloxKey key;
  std::uint64_t next_query;

  State(const Context& given, Mdp model, const SamplerOptions& options)
      : context(given.for_work(0, 0)),
        mdp(std::move(model)),
        key(core::PhiloxKey::from_seed(options.seed)),
        next_query(options.first_query) {}

  /// Throws for the first refused query, if there is one.
  void check(const detail::QueryLaunch& launch) const {
    constexpr std::uint32_t kRefused = detail::QueryLaunch::kRefused;
    if (context.engine()->largest(launch.outcomes.next_state, launch.queries) != kRefused) return;
    const auto answers = simulate::download(context, launch.outcomes.next_state, launch.queries);
    const auto query = std::ranges::find(answers, kRefused) - answers.begin();
    const auto given = [&](const std::uint32_t* list) {
      return list != nullptr ? simulate::download_one(context, list + query) : 0;
    };
    const At at{.step = mdp.steps() > 1 ? given(launch.step) : 0,
                .instance = given(launch.instance)};
    const std::uint32_t state = given(launch.state);
    const std::uint32_t action = given(launch.action);
    const auto check_index = [&](std::string_view what, std::uint32_t index, std::uint32_t count) {
      model::check_index(fmt::format("query {}: {}", query, what), index, count);
    };
    check_index("instance", at.instance, mdp.instances());
    check_index("step", at.step, mdp.steps());
    check_index("state", state, mdp.states());
    check_index("action", action, mdp.actions());
    throw InvalidArgument(fmt::format("query {}: action {} is unavailable in {}", query,
                                      mdp.action_names()[action], mdp.describe(state, at)));
  }
};

Sampler::Sampler(const Context& context, const Mdp& mdp, const SamplerOptions& options)
    : state_(std::make_unique<State>(context, mdp, options)) {}

Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

Outcomes Sampler::draw(const Queries& queries) {
  const Context& context = state_->context;
  const Mdp& mdp = state_->mdp;
  const std::size_t size = queries.state.size();
  model::check_range("the number of queries", size, 0, kMaxEnvs);
  model::check_range("the number of the first query", state_->next_query, 0,
                     core::kMaxIdentity - size);

  std::array<Buffer<std::uint32_t>, 4> staging;
  auto* unused = staging.data();
  const auto list = [&](std::string_view what, View<std::uint32_t> given, bool needed = true) {
    return needed || given.size() > 0 ? simulate::readable(context, what, given, size, *unused++)
                                      : nullptr;
  };
  Outcomes outcomes;
  const detail::QueryLaunch launch{
      .dynamics = state_->dynamics.view(),
      .shape = mdp.data().info().shape,
      .key = state_->key,
      .first_query = state_->next_query,
      .queries = static_cast<std::uint32_t>(size),
      .instance = list("instances", queries.instance, mdp.instances() > 1),
      .step = list("steps", queries.step, mdp.steps() > 1),
      .state = list("states", queries.state),
      .action = list("actions", queries.action),
      .outcomes = simulate::allocate(context, mdp, size, outcomes)};
  if (context.engine()->run(launch) != detail::Refusals::kNone) state_->check(launch);
  state_->next_query += size;
  return outcomes;
}

}  // namespace rollcast
