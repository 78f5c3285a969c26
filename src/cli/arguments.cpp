#include "arguments.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <string_view>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <rollcast/clone.hpp>
#include <rollcast/error.hpp>

namespace rollcast::cli {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// CLI11 would read 010 as octal, let -1 wrap around and refuse 1e6.
template <class Count>
Count parse_count(std::string_view option, std::string_view text) {
  if (const auto count = whole_text_as<Count>(text)) return *count;
  constexpr Count kMost = std::numeric_limits<Count>::max();
  const double real = whole_text_as<double>(text).value_or(-1);
  // Past 2^53, a float64 may not be the number that was written.
  const double most = std::min(0x1p53, static_cast<double>(kMost));
  if (real >= 0 && real == std::floor(real) && real <= most) return static_cast<Count>(real);
  throw InvalidArgument(fmt::format("{} is '{}'; expected a whole number from 0 to {}{}", option,
                                    text, kMost,
                                    real > most && most == 0x1p53 ? ", in digits above 9e15" : ""));
}

/// CLI11 would read an empty text as 0, as from a script's unset variable.
template <class Field>
void add_real(CLI::App& command, const std::string& option, Field& field, const std::string& help) {
  const auto set = [option, &field](const std::string& text) {
    const auto number = whole_text_as<double>(text);
    if (!number) throw InvalidArgument(fmt::format("{} is '{}'; expected a number", option, text));
    const double value = *number;
    field = value;
  };
  command.add_option_function<std::string>(option, set, help)->type_name("X");
}

CLI::Option* add_file(CLI::App& command, const std::string& option, std::string& field,
                      const std::string& help) {
  const auto set = [option, &field](const std::string& path) {
    if (path.empty())
      throw InvalidArgument(fmt::format("{} is empty; expected the name of a file", option));
    field = path;
  };
  return command.add_option_function<std::string>(option, set, help)->type_name("FILE");
}

template <class Count, class Field>
CLI::Option* add_count(CLI::App& command, const std::string& option, Field& field,
                       const std::string& help) {
  const auto set = [option, &field](const std::string& text) {
    field = parse_count<Count>(option, text);
  };
  return command.add_option_function<std::string>(option, set, help)->type_name("N");
}

/// Adds a command with the options that all of them take. `out` is what --out writes.
CLI::App& add_any_command(CLI::App& app, Arguments& to, const std::string& name,
                          const std::string& summary, std::string_view out) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.add_option("MODEL", to.model, "A file, or a built-in such as frozenlake:size=8")
      ->required(name != "info" && name != "clone");
  command.add_flag("--json", to.json, "Print the results as JSON");
  add_file(command, "--out", to.out, fmt::format("Write {} to this file", out));
  add_count<std::uint64_t>(command, "--seed", to.seed, "Decides every random draw (default: 0)");
  add_count<unsigned>(command, "--threads", to.context.threads, "CPU threads (default: all)");
  command.add_option_function<std::string>(
      "--backend", [&to](const std::string& text) { to.context.backend = backend_named(text); },
      "auto (the default), cuda, cpu or reference");
  command.add_option("--instruction-set", to.context.instruction_set,
                     "One that `info` lists (default: the fastest)");
  return command;
}

/// The same for a command on an MDP.
CLI::App& add_command(CLI::App& app, Arguments& to, const std::string& name,
                      const std::string& summary, std::string_view out) {
  CLI::App& command = add_any_command(app, to, name, summary, out);
  add_real(command, "--discount", to.discount, "From 0 to 1 (default: the model's own, or 1)");
  const auto set_horizon = [&to](const std::string& text) {
    to.no_horizon = text == "none";
    if (!to.no_horizon) to.horizon = parse_count<std::uint32_t>("--horizon", text);
  };
  command
      .add_option_function<std::string>("--horizon", set_horizon,
                                        "Steps until an episode is cut (default: the model's own)")
      ->type_name("N|none");
  add_real(command, "--tolerance", to.solve.tolerance,
           "The largest error of an exact value; relative above 1 (default: 1e-9)");
  const auto set_layout = [&to](const std::string& text) { to.actions_first = text == "ASS"; };
  command
      .add_option_function<std::string>(
          "--layout", set_layout, "The axes of P in a .npz: [S, A, S] (the default) or [A, S, S]")
      ->transform(CLI::IsMember({"SAS", "ASS"}, CLI::ignore_case));
  return command;
}

/// The options that `bandit` and `learn` share.
template <class Own>
void add_agents(CLI::App& command, Own& to, const std::string& help) {
  command.add_option("--agent", to.agents, help)->allow_extra_args(false);
  add_count<std::uint64_t>(command, "--runs", to.runs, "Independent runs (default: 1000)");
  add_count<std::uint64_t>(command, "--first-run", to.first_run,
                           "The number of the first, to split them (default: 0)");
  add_count<std::uint32_t>(command, "--checkpoints", to.checkpoints,
                           fmt::format("Points on each curve (default: {})", to.checkpoints));
  add_file(command, "--history", to.history, "Write every step of every run to this file");
}

void add_bandit_command(CLI::App& app, Arguments& all) {
  CLI::App& command = add_any_command(app, all, "bandit", "Play a bandit with one agent or several",
                                      "the regret curves");
  command.get_option("MODEL")->description("A bandit, such as bernoulli:means=0.9/0.6");
  BanditArguments& to = all.bandit;
  add_agents(
      command, to,
      "Such as ucb1. Repeat it to compare (default: thompson, or linucb if there are features)");
  add_count<std::uint32_t>(command, "--rounds", to.rounds,
                           fmt::format("Pulls of each run (default: {})", to.rounds));
}

void add_learn_command(CLI::App& app, Arguments& all) {
  CLI::App& command = add_command(app, all, "learn", "Learn online with one agent or several",
                                  "the learning curves");
  LearnArguments& to = all.learn;
  add_agents(command, to, "q-learning (the default), sarsa or r-max. Repeat it to compare");
  add_count<std::uint32_t>(command, "--steps", to.steps,
                           fmt::format("Steps of each run (default: {})", to.steps));
  add_count<std::uint32_t>(command, "--episodes", to.episodes,
                           "Episodes of each run, in place of steps")
      ->excludes("--steps", "--history");
  add_file(command, "--save-policy", to.save_policy, "Write the first run's policy to this file");
}

void add_policy(CLI::App& command, Arguments& to) {
  command.add_option("--policy", to.policy, "uniform (the default), optimal or a file");
  add_file(command, "--controller", to.controller, "A policy with memory, in place of --policy")
      ->excludes("--policy");
}

void add_envs(CLI::App& command, Arguments& to) {
  add_count<std::uint64_t>(command, "--envs", to.envs,
                           fmt::format("Environments in all (default: {})", kDefaultEnvs));
}

void add_imitation(CLI::App& command, ImitationArguments& to) {
  command.add_option("--expert", to.expert, "optimal (the default), uniform or a file");
  add_real(command, "--noise", to.noise, "The chance that the expert picks at random (default: 0)");
  command.add_option("--learner", to.learner, "A table of the majority's labels by default")
      ->check(CLI::IsMember({"majority", "frequencies", "softmax", "softmax-greedy"}));
  add_file(command, "--features", to.features, "A .npy of [state, feature], for a softmax learner");
  command.add_flag_callback(
      "--per-step", [&to] { to.per_step = true; },
      "A table for each step (default: if the expert has)");
  command.add_flag_callback(
             "--pooled", [&to] { to.per_step = false; }, "One table for all steps")
      ->excludes("--per-step");
  add_count<std::uint32_t>(command, "--repeats", to.repeats, "Independent runs (default: 1)");
  add_count<std::uint32_t>(command, "--first-repeat", to.first_repeat,
                           "The number of the first, to split them (default: 0)");
  add_count<std::uint64_t>(command, "--max-queries", to.max_queries,
                           "A cap on what the expert is asked");
  add_count<std::uint64_t>(command, "--test-episodes", to.test_episodes,
                           "Judge by this many fresh episodes, instead of exactly");
  command.add_flag("!--no-diagnostics", to.diagnostics, "Find values alone");
  add_file(command, "--data", to.data, "Write the counts of labels to this file");
  command.add_flag("--trajectories", to.trajectories, "Write every labelled step there");
}

void add_imitation_commands(CLI::App& app, Arguments& to) {
  CLI::App& clone = add_command(app, to, "clone", "Imitate an expert's own episodes",
                                "the first repeat's policy");
  add_count<std::uint64_t>(
      clone, "--episodes", to.episodes,
      fmt::format("Episodes of each repeat (default: {})", CloneOptions{}.episodes));
  add_imitation(clone, to.imitation);
  add_file(clone, "--from", to.imitation.from,
           "Learn from a log or a .npz of --data; MODEL may be left out")
      ->excludes("--episodes", "--repeats", "--first-repeat", "--max-queries", "--test-episodes",
                 "--data");

  CLI::App& dagger = add_command(app, to, "dagger", "Imitate an expert with DAgger",
                                 "the first repeat's best policy");
  add_count<std::uint32_t>(dagger, "--rounds", to.imitation.rounds,
                           fmt::format("Rounds of labelling (default: {})", to.imitation.rounds));
  add_count<std::uint64_t>(
      dagger, "--envs", to.envs,
      fmt::format("Environments of each repeat (default: {})", DaggerOptions{}.envs));
  add_count<std::uint64_t>(dagger, "--steps", to.steps,
                           "Steps of each environment a round (default: one episode)");
  dagger.add_option("--beta", to.imitation.beta,
                    "The chance that the expert acts: a number (default: 0), linear[:ROUNDS] or "
                    "exponential[:DECAY]");
  add_imitation(dagger, to.imitation);
  add_file(dagger, "--checkpoint", to.imitation.checkpoint,
           "Go on from this .npz if it exists, and save it every round");
}

CLI::App& add_log_command(CLI::App& app, Arguments& to, const std::string& name,
                          const std::string& summary, std::string_view out) {
  CLI::App& command = add_command(app, to, name, summary, out);
  command.remove_option(command.get_option("MODEL"));
  command.add_option("LOG", to.model, "A CSV or a .npz of logged steps")->required();
  command.add_option("--model", to.offline.model, "The true model, for the exact value beside");
  return command;
}

void add_log_commands(CLI::App& app, Arguments& to) {
  add_log_command(app, to, "ope", "Estimate a policy's value from another's log", "the estimates")
      .add_option("--policy", to.policy, "uniform (the default), a file or, with --model, optimal");
  CLI::App& fit = add_log_command(app, to, "fit", "Fit a model and a cautious policy to a log",
                                  "the fitted model");
  add_real(fit, "--caution", to.offline.fit.caution,
           "How far to distrust rare actions (default: 1)");
  add_file(fit, "--save-policy", to.offline.save_policy, "Write the policy to this file");
}

void add_commands(CLI::App& app, Arguments& to) {
  add_command(app, to, "info", "Describe a model, or list the built-ins and back ends",
              "the model");
  add_command(app, to, "solve", "Find the optimal value and policy",
              "the policy (for a batch or a .npz, the values too)");

  CLI::App& evaluate = add_command(app, to, "evaluate", "A policy's value, exact and sampled",
                                   "the exact value of each state");
  add_policy(evaluate, to);
  add_count<std::uint64_t>(evaluate, "--episodes", to.episodes,
                           fmt::format("Episodes in all (default: {})", kDefaultEpisodes));

  CLI::App& rollout =
      add_command(app, to, "rollout", "Step many environments under a policy", "the trajectories");
  add_policy(rollout, to);
  add_envs(rollout, to);
  add_count<std::uint64_t>(rollout, "--steps", to.steps,
                           fmt::format("Steps of each environment (default: {})", kDefaultSteps));
  add_count<std::uint64_t>(rollout, "--first-replica", to.first_replica,
                           "The number of the first environment, to split a batch (default: 0)");
  rollout.add_flag("--record", to.record, "Record the trajectories in memory, without writing");

  add_imitation_commands(app, to);
  add_bandit_command(app, to);
  add_learn_command(app, to);
  add_log_commands(app, to);
  add_command(app, to, "convert", "Write a model in another format, if nothing is lost",
              "the model")
      .get_option("--out")
      ->required();
}

}  // namespace

BetaSchedule beta_schedule(std::string_view text, std::uint32_t rounds) {
  constexpr double kUsualDecay = 0.5;
  if (text == "linear") return linear_beta(rounds);
  if (text == "exponential") return exponential_beta(kUsualDecay);
  const std::string_view value = text.substr(text.find(':') + 1);  // All of it, without a colon.
  if (text.starts_with("linear:"))
    return linear_beta(parse_count<std::uint32_t>("--beta linear", value));
  if (const auto number = whole_text_as<double>(value)) {
    if (text.starts_with("exponential:")) return exponential_beta(*number);
    if (text == value || text.starts_with("constant:")) return constant_beta(*number);
  }
  throw InvalidArgument(fmt::format(
      "--beta is '{}'; expected a number, linear[:ROUNDS] or exponential[:DECAY]", text));
}

std::optional<Arguments> parse(int argc, const char* const* argv, const Ranks& ranks) {
  Arguments arguments{.context = {.ranks = ranks}};
  CLI::App app("Simulate, solve, imitate and learn tabular MDPs, and play bandits.", "rollcast");
  app.set_version_flag("--version", "rollcast " ROLLCAST_VERSION);
  app.require_subcommand(0, 1);
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::CallForHelp();
  } catch (const CLI::Success& request) {
    if (arguments.leads()) app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument(fmt::format("{}; see --help", error.what()));
  }
  arguments.command = app.get_subcommands().front()->get_name();
  return arguments;
}

}  // namespace rollcast::cli
