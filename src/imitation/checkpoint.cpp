#include "imitation/checkpoint.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <rollcast/simulate.hpp>

#include "files/columns.hpp"
#include "imitation/data_set_file.hpp"
#include "model/hash.hpp"

namespace rollcast::imitation {
namespace {

constexpr std::array kParts{"model", "expert", "set of options"};

constexpr auto kRoundColumns = [](auto& round, const auto& visit) {
  visit("value", round.value);
  visit("standard_error", round.standard_error);
  visit("gap", round.gap);
  visit("error_on_expert", round.diagnostics.error_on_expert);
  visit("error_on_learner", round.diagnostics.error_on_learner);
  visit("unlabelled", round.diagnostics.unlabelled);
  visit("occupancy_ratio", round.diagnostics.occupancy_ratio);
  visit("beta", round.beta);
  visit("return_per_env", round.return_per_env);
  visit("labels", round.labels);
  visit("queries", round.queries);
};

/// Each policy's arrays follow those of the one before, and a row of `sizes` says how long they
/// are.
void write_policies(ArrayWriter& file, const std::string& name, const Mdp& mdp,
                    const std::vector<Policy>& policies) {
  for (const Policy& policy : policies) {
    const PolicyShape shape = policy.shape();
    detail::RuleList list;
    for (std::uint32_t table = 0; table < shape.instances; ++table) {
      list.add_table(policy.view(), table, shape.steps, mdp.states());
    }
    const auto mixtures = static_cast<std::uint32_t>(list.mixture_begin.size() - 1);
    file.append(name + "_sizes", std::array{shape.steps, shape.instances, mixtures});
    file.append(name + "_rules", list.rules);
    file.append(name + "_mixture_begin", list.mixture_begin);
    file.append(name + "_mixture_action", list.mixture_action);
    file.append(name + "_mixture_probability", list.mixture_probability);
  }
}

/// Hands out a list in pieces.
template <class T>
class Pieces {
 public:
  Pieces(const io::NpzReader& file, std::string name)
      : place_(file.place()), name_(std::move(name)), list_(io::read_list<T>(file, name_)) {}

  std::vector<T> take(std::uint64_t count) {
    if (count > list_.size() - taken_)
      place_.refuse(fmt::format("the array {} is too short", name_));
    const auto piece = std::span(list_).subspan(std::exchange(taken_, taken_ + count), count);
    return {piece.begin(), piece.end()};
  }

 private:
  io::Place place_;
  std::string name_;
  std::vector<T> list_;
  std::size_t taken_ = 0;
};

std::vector<Policy> read_policies(const io::NpzReader& file, const std::string& name,
                                  const Mdp& mdp, std::uint32_t count) {
  Pieces<std::uint32_t> sizes(file, name + "_sizes");
  Pieces<std::uint32_t> rules(file, name + "_rules");
  Pieces<std::uint32_t> begins(file, name + "_mixture_begin");
  Pieces<std::uint32_t> actions(file, name + "_mixture_action");
  Pieces<double> probabilities(file, name + "_mixture_probability");
  std::vector<Policy> policies;
  while (policies.size() < count) {
    const std::vector<std::uint32_t> size = sizes.take(3);
    detail::RuleList list{rules.take(std::uint64_t{size[0]} * size[1] * mdp.states()),
                          begins.take(std::uint64_t{size[2]} + 1)};
    list.mixture_action = actions.take(list.mixture_begin.back());
    list.mixture_probability = probabilities.take(list.mixture_begin.back());
    policies.push_back(file.place().blame(
        [&] { return Policy::from_rules(mdp, std::move(list), {size[0], size[1]}); }));
  }
  return policies;
}

}  // namespace

Fingerprint fingerprint_of(const Environment& environment, const Expert& expert,
                           const DaggerOptions& options) {
  const Mdp& mdp = environment.tables();
  model::Hash world;
  world.add_model(mdp);
  model::Hash teacher;
  teacher.add(expert.per_step(), expert.deterministic_in(mdp));
  if (const std::optional<Policy>& table = expert.table()) teacher.add_policy(*table);
  model::Hash settings;
  settings.add(options.envs, options.steps.value_or(0), options.episodes.value_or(0))
      .add(options.repeats, options.first_repeat, options.seed, options.keep_trajectories)
      .add(options.test_episodes.value_or(0), options.diagnostics, options.exact.tolerance)
      .add(options.learner.needs_steps)
      .add_all(options.learner.name)
      .add_policy(options.first_policy);
  if (environment.loop()) {
    // Code can only be told by what it does.
    const RolloutOptions trial{.envs = std::uint64_t{16} * mdp.instances(), .steps = 256};
    world.add(rollout(Context::reference(), environment, Policy::uniform(), trial).digest);
  }
  return {world.value(), teacher.value(), settings.value()};
}

void save_checkpoint(const std::filesystem::path& path, const Mdp& mdp, const Fingerprint& run,
                     const Training& training, const Asked& asked) {
  ArrayWriter file(path);
  file.append("fingerprint", run);
  // In halves, since readers take numbers as float64.
  file.append("digest", std::array{training.digest >> 32, training.digest & 0xFFFFFFFFU});
  file.add_scalar("queries", asked.queries);
  file.append("known", asked.known);
  io::write_data_set(file, mdp, training.data);
  write_policies(file, "policy", mdp, training.policies);
  io::write_columns(file, "round_", training.rounds, kRoundColumns);
  if (!training.rounds.empty()) {
    for (const DaggerRound& round : training.rounds) file.append("round_values", round.values);
    file.append("best_round", training.best_rounds);
    write_policies(file, "best", mdp, training.best(mdp));
  }
  file.commit();
}

Checkpoint load_checkpoint(const std::filesystem::path& path, const Mdp& mdp,
                           const Fingerprint& run, std::uint32_t repeats) {
  const io::NpzReader file(path);
  if (!file.has("fingerprint")) file.place().refuse("it is not a saved run of DAgger");
  const std::vector<std::uint32_t> saved =
      Pieces<std::uint32_t>(file, "fingerprint").take(run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (saved[i] == run[i]) continue;
    file.place().refuse(
        fmt::format("it was saved with another {}; expected the same, or a new file", kParts[i]));
  }

  const std::vector<std::uint32_t> digest = Pieces<std::uint32_t>(file, "digest").take(2);
  Training training{.data = io::read_data_set(file, mdp),
                    .policies = read_policies(file, "policy", mdp, repeats),
                    .rounds = io::read_columns<DaggerRound>(file, "round_", kRoundColumns),
                    .digest = std::uint64_t{digest[0]} << 32 | digest[1]};
  if (!training.rounds.empty()) {
    const std::size_t learners = std::size_t{repeats} * mdp.instances();
    Pieces<double> values(file, "round_values");
    for (DaggerRound& round : training.rounds) round.values = values.take(learners);
    training.best_rounds = Pieces<std::uint32_t>(file, "best_round").take(learners);
    file.place().blame([&] {
      model::check_index("the best round", std::ranges::max(training.best_rounds),
                         training.rounds.size());
    });
    for (const Policy& best : read_policies(file, "best", mdp, repeats)) {
      training.best_policies.insert(training.best_policies.end(), mdp.instances(), best);
    }
  }
  return {std::move(training),
          {file.open("queries").integer(io::kLargestExact),
           io::read_list<std::uint32_t>(file, "known")}};
}

}  // namespace rollcast::imitation
