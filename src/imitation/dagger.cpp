#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <rollcast/dagger.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>

#include "files/place.hpp"
#include "imitation/checkpoint.hpp"
#include "imitation/collector.hpp"
#include "imitation/examiner.hpp"
#include "imitation/fitting.hpp"
#include "imitation/labels.hpp"
#include "imitation/oracle.hpp"
#include "imitation/tables.hpp"
#include "imitation/training.hpp"
#include "model/checks.hpp"
#include "simulate/division.hpp"
#include "simulate/episodes.hpp"

namespace rollcast {
namespace {

using imitation::Plan;

constexpr std::uint32_t kMaxRounds = 1'000'000;
constexpr std::uint64_t kMaxLearners = 1U << 24;

DaggerOptions options_for(const Environment& environment, DaggerOptions options) {
  constexpr std::uint64_t kTestEpisodes = 4096;
  if (!environment.loop()) return options;
  if (!environment.loop()->facts().has_cells) {
    throw InvalidArgument(
        "the learner's table goes by cells; expected an environment with cells() and cell()");
  }
  if (!options.test_episodes)
    options.test_episodes = kTestEpisodes * environment.tables().instances();
  return options;
}

Plan plan_of(const Environment& environment, const DaggerOptions& options) {
  const Mdp& mdp = environment.tables();
  model::check_range("the number of rounds", options.rounds, 1, kMaxRounds);
  model::check_range("the number of repeats", options.repeats, 1,
                     std::max<std::uint64_t>(kMaxLearners / mdp.instances(), 1));
  model::check_range("the first repeat", options.first_repeat, 0, ~0U - options.repeats);
  Plan plan{simulate::populate(mdp, options.envs, 0)};
  if (!options.steps) {
    plan = Plan::of_episodes(mdp, options.episodes.value_or(options.envs), options.envs);
  } else if (options.episodes) {
    throw InvalidArgument("both steps and episodes are set; expected at most one");
  } else {
    const std::uint64_t most =
        std::numeric_limits<std::uint64_t>::max() / options.envs / options.repeats;
    model::check_range("the number of steps", plan.steps = *options.steps, 1, most);
  }
  plan.who.first_repeat = options.first_repeat;
  plan.seed = options.seed;
  plan.loop = environment.loop();
  return plan;
}

Plan part_of(Plan plan, const simulate::Division& division) {
  const Portion& own = division.own();
  plan.who.envs = static_cast<std::uint32_t>(own.envs());
  plan.who.replicas = static_cast<std::uint32_t>(own.replicas);
  plan.who.first_replica = own.first_replica;
  plan.quota = division.part_of(plan.quota);
  return plan;
}

imitation::DataShape shape_of(const Mdp& mdp, const Expert& expert, const DaggerOptions& options) {
  // A uniform rule acts differently at steps that offer other actions.
  const std::optional<Policy>& table = expert.table();
  const bool varies = table && mdp.steps() > 1 && !mdp.data().info().complete &&
                      !expert.deterministic_in(mdp) &&
                      std::ranges::contains(table->rules().rules, Policy::kAnyAction);
  const bool per_step = expert.per_step() || varies || options.learner.needs_steps;
  // Each learner has its last table, its next and its best.
  const double rules = 3.0 * options.repeats * imitation::Cells(mdp, per_step).size();
  Context::reference().require_memory(rules * sizeof(std::uint32_t), "the learners' tables");
  return {per_step, options.repeats};
}

Context context_for(const Context& context, const Environment& environment, const Plan& plan,
                    const DaggerOptions& options) {
  const double steps = static_cast<double>(plan.steps) +
                       plan.quota.episodes * simulate::guess_episode_length(environment.tables());
  return simulate::context_for(context, environment, steps * options.rounds,
                               static_cast<double>(plan.who.envs) * options.repeats);
}

DaggerResult dagger_together(const Context& context, const Environment& environment,
                             const Expert& expert, const DaggerOptions& options) {
  Dagger run(options.rounds > 1 ? context.without_progress() : context, environment, expert,
             options);
  const bool saves = !options.checkpoint.empty();
  const int found = saves && std::filesystem::exists(options.checkpoint) ? 1 : 0;
  if (context.ranks().gather_one(found).front() == 1) {
    run.resume(options.checkpoint);
  } else if (saves) {
    run.save(options.checkpoint);  // A path that cannot be written should fail before the work.
  }
  const auto resumed_rounds = static_cast<std::uint32_t>(run.rounds().size());
  bool out_of_queries = false;
  try {
    while (run.rounds().size() < options.rounds) {
      run.run_round();
      if (saves) run.save(options.checkpoint);
      context.report(static_cast<double>(run.rounds().size()) / options.rounds);
    }
  } catch (const OutOfQueries&) {
    if (run.rounds().empty()) throw;
    out_of_queries = true;
  }
  DaggerResult result = run.result();
  result.out_of_queries = out_of_queries;
  result.resumed_rounds = resumed_rounds;
  return result;
}

}  // namespace

struct Dagger::State {
  Environment environment;
  Mdp mdp = environment.tables();
  DaggerOptions options;
  Ranks ranks;
  simulate::Division division =
      simulate::Division::by_replica(ranks, mdp.instances(), options.envs / mdp.instances());
  Plan plan = part_of(plan_of(environment, options), division);
  Context context;
  imitation::Oracle oracle;
  imitation::DataShape shape = shape_of(mdp, oracle.expert(), options);
  imitation::Collector collector{
      context, mdp, plan, oracle, {shape.per_step, options.keep_trajectories}};
  imitation::Examiner examiner;
  imitation::Training training{.data = {shape.per_step},
                               .policies = std::vector(options.repeats, options.first_policy)};

  std::optional<Statistics> played;  ///< In the round under way.
  bool aggregated = false;

  State(const Context& given, Environment world, const Expert& expert, DaggerOptions settings)
      : environment(std::move(world)),
        options(options_for(environment, std::move(settings))),
        ranks(given.ranks()),
        context(context_for(given, environment, plan, options)),
        oracle(mdp, expert, options.max_queries, ranks),
        examiner(given, context, environment, expert, options, shape.per_step) {
    imitation::check_playable(mdp, options.first_policy, shape.per_step);
    simulate::require_alike(ranks, "model, expert or set of options", [&] {
      return model::Hash().add_all(fingerprint()).add(options.rounds);
    });
  }

  [[nodiscard]] std::uint32_t round() const {
    return static_cast<std::uint32_t>(training.rounds.size());
  }

  [[nodiscard]] double beta(std::uint32_t number) const {
    if (!options.beta) throw InvalidArgument("the beta schedule is empty; expected a function");
    const double chance = options.beta(number);
    if (chance >= 0 && chance <= 1) return chance;
    throw InvalidArgument(fmt::format("beta is {} in round {}; expected 0 to 1", chance, number));
  }

  /// Refuses to play whole episodes that could go on for ever.
  void check_episodes_end(double chance) const {
    const std::optional<Policy>& expert = oracle.expert().table();
    if (!plan.quota.set() || simulate::cuts_episodes(mdp) || (chance > 0 && !expert)) return;
    for (auto policy = training.policies.begin(); policy != training.policies.end(); ++policy) {
      if (policy != training.policies.begin() && (chance == 1 || *policy == policy[-1])) continue;
      try {
        simulate::check_episodes_end(
            mdp, imitation::mix(mdp, *policy, expert.value_or(*policy), chance));
      } catch (const EndlessEpisode&) {
        throw InvalidArgument(fmt::format(
            "the {} may never end an episode in round {} of repeat {}; expected a horizon, a "
            "discount or a number of steps",
            chance == 1 ? "expert" : "learner", round(), policy - training.policies.begin()));
      }
    }
  }

  /// This rank's part of the round.
  [[nodiscard]] DataSet collect() {
    const double chance = beta(round());
    check_episodes_end(chance);
    imitation::Collected collected{.data = {shape.per_step}};
    if (!division.own().spare) collected = collector.collect(training.policies, round(), chance);
    const Statistics all = division.sum(collected.statistics);
    if (!played) aggregated = false;  // Those were labels from elsewhere.
    played = all;
    return std::move(collected.data);
  }

  void aggregate(DataSet labelled) {
    oracle.pool();
    imitation::merge_into(training.data, imitation::pooled(ranks, std::move(labelled)));
    aggregated = true;
  }

  DaggerRound fit() {
    std::vector<Policy> fitted = examiner.refit(training.data);
    DaggerRound ended =
        imitation::summarize(examiner.mark(fitted, training.data, round()), mdp.instances());
    ended.gap = examiner.expert_value() - ended.value;
    ended.beta = beta(round());
    const double envs = static_cast<double>(options.envs) * options.repeats;
    ended.return_per_env = played ? played->total_return / envs : imitation::kUnknown;
    ended.labels = training.data.labels();
    ended.queries = oracle.asked_by_all().queries;
    training.add_round(std::move(ended), std::move(fitted));
    training.digest += std::exchange(played, {}).value_or(Statistics{}).digest;
    aggregated = false;
    return training.rounds.back();
  }

  [[nodiscard]] imitation::Fingerprint fingerprint() const {
    return imitation::fingerprint_of(environment, oracle.expert(), options);
  }

  void check_fits(imitation::Checkpoint& saved) const {
    imitation::tidy(saved.training.data, mdp, shape);
    imitation::require_labels(saved.training.data);
    oracle.check_fits(saved.asked);
    for (const Policy& policy : saved.training.policies)
      imitation::check_playable(mdp, policy, shape.per_step);
    for (std::uint32_t number = 0; number < saved.training.rounds.size(); ++number) {
      const double then = saved.training.rounds[number].beta;
      if (then == beta(number)) continue;
      throw InvalidArgument(fmt::format("beta was {} in round {}; expected this run's {}", then,
                                        number, beta(number)));
    }
  }
};

Dagger::Dagger(const Context& context, const Environment& environment, const Expert& expert,
               const DaggerOptions& options)
    : state_(context.ranks().together(
          [&] { return std::make_unique<State>(context, environment, expert, options); })) {}

// A stochastic table stands in for the user's policy: both label each step within the rollout.
Dagger::Dagger(const Context& context, const Fused& expert, const DaggerOptions& options)
    : Dagger(context, expert.erased, Policy::uniform(), options) {}

Dagger::Dagger(Dagger&&) noexcept = default;
Dagger& Dagger::operator=(Dagger&&) noexcept = default;
Dagger::~Dagger() = default;

DaggerRound Dagger::run_round() {
  State& own = *state_;
  return own.ranks.together([&] {
    // After a fit that threw, the round's labels are there already.
    if (!own.played || !own.aggregated) {
      DataSet collected = own.collect();
      own.oracle.label(collected);
      own.aggregate(std::move(collected));
    }
    return own.fit();
  });
}

DataSet Dagger::collect() {
  return state_->ranks.together([&] { return state_->collect(); });
}

void Dagger::label(DataSet& collected) {
  state_->ranks.together([&] {
    imitation::tidy(collected, state_->mdp, state_->shape);
    state_->oracle.label(collected);
  });
}

void Dagger::aggregate(DataSet labelled) {
  state_->ranks.together([&] {
    imitation::tidy(labelled, state_->mdp, state_->shape);
    imitation::require_labels(labelled);
    state_->aggregate(std::move(labelled));
  });
}

DaggerRound Dagger::fit() {
  return state_->ranks.together([&] { return state_->fit(); });
}

const std::vector<DaggerRound>& Dagger::rounds() const { return state_->training.rounds; }
const DataSet& Dagger::data() const { return state_->training.data; }
const std::vector<Policy>& Dagger::policies() const { return state_->training.policies; }

DaggerResult Dagger::result() {
  const State& own = *state_;
  if (rounds().empty())
    throw InvalidArgument("there is no result yet; expected a call of fit first");
  DaggerResult result{.policies = own.training.best(own.mdp),
                      .best_rounds = own.training.best_rounds,
                      .expert_value = own.examiner.expert_value(),
                      .labels = data().labels(),
                      .queries = own.oracle.asked_by_all().queries,
                      .rounds = rounds(),
                      .data = data(),
                      .digest = own.training.digest,
                      .backend = own.context.backend()};
  result.policy = result.policies.front();
  for (const std::uint32_t best : result.best_rounds) {
    result.values.push_back(rounds()[best].values[result.values.size()]);
  }
  result.values = own.ranks.together(
      [&] { return state_->examiner.confirm(result.policies, std::move(result.values)); });
  const imitation::Spread spread = imitation::spread_of(result.values, own.mdp.instances());
  result.value = spread.mean;
  result.standard_error = spread.standard_error;
  return result;
}

void Dagger::save(const std::filesystem::path& path) const {
  const State& own = *state_;
  if (own.played && own.aggregated) {
    throw InvalidArgument("a round is under way; expected a call of fit before save");
  }
  own.ranks.together([&] {
    if (own.ranks.rank() > 0) return;
    imitation::save_checkpoint(path, own.mdp, own.fingerprint(), own.training,
                               own.oracle.asked_by_all());
  });
}

void Dagger::resume(const std::filesystem::path& path) {
  State& own = *state_;
  imitation::Checkpoint saved = own.ranks.together([&] {
    imitation::Checkpoint read =
        imitation::load_checkpoint(path, own.mdp, own.fingerprint(), own.options.repeats);
    io::Place{&path}.blame([&] { own.check_fits(read); });
    simulate::require_alike(own.ranks, "checkpoint",
                            [&] { return model::Hash().add(read.training.digest); });
    return read;
  });
  own.training = std::move(saved.training);
  own.oracle.restore(std::move(saved.asked));
  own.examiner.forget();
  own.played.reset();
  own.aggregated = false;
}

DaggerResult dagger(const Context& context, const Environment& environment, const Expert& expert,
                    const DaggerOptions& options) {
  return context.ranks().together(
      [&] { return dagger_together(context, environment, expert, options); });
}

DaggerResult dagger(const Context& context, const Fused& expert, const DaggerOptions& options) {
  return dagger(context, expert.erased, Policy::uniform(), options);
}

}  // namespace rollcast
