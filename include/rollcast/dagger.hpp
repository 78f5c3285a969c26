#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/data_set.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/expert.hpp>
#include <rollcast/learner.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>

namespace rollcast {

/// The chance, from 0 to 1, that the expert takes each step of a round. Rounds start at 0.
using BetaSchedule = std::function<double(std::uint32_t round)>;

[[nodiscard]] BetaSchedule constant_beta(double beta);
/// Falls from 1 in round 0 to 0 in round `rounds`.
[[nodiscard]] BetaSchedule linear_beta(std::uint32_t rounds);
/// `decay`^round. With a decay of 0, the expert takes the first round alone.
[[nodiscard]] BetaSchedule exponential_beta(double decay);

struct DaggerOptions {
  std::uint32_t rounds = 10;
  std::uint64_t envs = 1024;  ///< Of each repeat; a multiple of the model's instances.
  /// The steps of each environment in a round, with resets. Without it, whole episodes are played.
  std::optional<std::uint64_t> steps;
  /// The episodes that those environments share in a round; by default one each.
  std::optional<std::uint64_t> episodes;
  BetaSchedule beta = constant_beta(0);
  Learner learner = table_learner();
  Policy first_policy = Policy::uniform();  ///< Acts for the learner until it is first fitted.

  /// Independent runs, each with a learner of its own for each instance.
  std::uint32_t repeats = 1;
  std::uint32_t first_repeat = 0;  ///< A repeat is the same alone and among others.
  std::uint64_t seed = 0;

  bool keep_trajectories = false;
  std::optional<std::uint64_t> max_queries;  ///< Over all rounds and repeats.
  /// Judges each round by this many fresh episodes of each repeat, and finds nothing exactly.
  /// The best rounds' learners then play as many again, for the values of the result. With code
  /// of your own nothing is known exactly, and the default is 4,096 for each instance.
  std::optional<std::uint64_t> test_episodes;
  bool diagnostics = true;
  SolveOptions exact;
  /// `dagger` goes on from this .npz if it exists, and saves it after every round.
  std::filesystem::path checkpoint;
};

/// How a learner differs from the expert. Each is weighted by an occupancy that is scaled to sum
/// to 1. Those that need the expert's table are NaN for a function.
struct Diagnostics {
  /// The total variation between their actions, where the expert goes. For a deterministic expert
  /// that is the chance of a mistake.
  double error_on_expert;
  double error_on_learner;  ///< The same, where the learner goes.
  double unlabelled;        ///< The share of the learner's steps in places that have no label.
  double occupancy_ratio;   ///< The largest of the learner's to the expert's; may be infinite.
};

/// The learners once they are refitted. Figures are means over them, but for the largest ratio.
struct DaggerRound {
  double value = 0;           ///< NaN if an episode may never end.
  double standard_error = 0;  ///< Of `value`, over repeats; NaN for one.
  double gap = 0;             ///< The expert's value less this.
  Diagnostics diagnostics{};
  std::vector<double> values;  ///< [repeat][instance]

  double beta = 0;
  double return_per_env = 0;  ///< What was earned while the round's labels were collected.
  std::uint64_t labels = 0;   ///< So far, in all repeats together.
  std::uint64_t queries = 0;  ///< The same. A deterministic expert is asked about a place once.
};

/// Each learner as it was in the first round with its best value.
struct DaggerResult {
  Policy policy = Policy::uniform();  ///< Of the first repeat.
  std::vector<Policy> policies;       ///< [repeat]
  double value = 0;
  double standard_error = 0;
  std::vector<double> values;              ///< [repeat][instance]
  std::vector<std::uint32_t> best_rounds;  ///< The same; indices into `rounds`.

  double expert_value = 0;  ///< NaN for a function.
  std::uint64_t labels = 0;
  std::uint64_t queries = 0;
  bool out_of_queries = false;  ///< The cap stopped it early.
  std::vector<DaggerRound> rounds;
  std::uint32_t resumed_rounds = 0;  ///< Those that `dagger` took from its checkpoint.
  DataSet data;
  std::uint64_t digest = 0;  ///< The wrapping sum of the rounds' digests.
  Backend backend = Backend::kAuto;
};

/// DAgger (Ross, Gordon and Bagnell, 2011). In each round the learner acts, the expert labels
/// every state that is visited, and the learner is refitted on all labels so far.
/// @throws OutOfQueries if not even one round fits the cap.
[[nodiscard]] DaggerResult dagger(const Context& context, const Environment& environment,
                                  const Expert& expert, const DaggerOptions& options = {});
/// The same with the policy of `expert` as the expert, which is asked at every step.
[[nodiscard]] DaggerResult dagger(const Context& context, const Fused& expert,
                                  const DaggerOptions& options = {});

/// DAgger, driven by the caller. A call that throws leaves the data set and the learners as they
/// were, and can be made again. With several ranks every call that does work is collective: each
/// rank collects and labels its own environments, and `aggregate` adds up what all of them give.
class Dagger {
 public:
  Dagger(const Context& context, const Environment& environment, const Expert& expert,
         const DaggerOptions& options = {});
  Dagger(const Context& context, const Fused& expert, const DaggerOptions& options = {});
  Dagger(Dagger&&) noexcept;
  Dagger& operator=(Dagger&&) noexcept;
  ~Dagger();

  /// The four calls below, in turn.
  DaggerRound run_round();

  /// Plays this round, in the same way each time until `fit`. Labels that the rollout did not need
  /// to draw are kUnlabelled.
  [[nodiscard]] DataSet collect();
  /// Asks the expert for those.
  void label(DataSet& collected);
  /// Adds labels, from `label` or from anywhere else, to the data set.
  void aggregate(DataSet labelled);
  /// Refits and judges the learners, which ends the round.
  DaggerRound fit();

  [[nodiscard]] const std::vector<DaggerRound>& rounds() const;
  [[nodiscard]] const DataSet& data() const;
  /// [repeat], as they were last fitted.
  [[nodiscard]] const std::vector<Policy>& policies() const;
  /// @throws InvalidArgument before the first `fit`.
  [[nodiscard]] DaggerResult result();

  /// Rank 0 writes a .npz between two rounds. What your own learner or expert remembers is yours to
  /// save.
  void save(const std::filesystem::path& path) const;
  /// Goes on as the saved run would, on any back end.
  /// @throws InvalidArgument if that had another model, expert or options.
  void resume(const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rollcast
