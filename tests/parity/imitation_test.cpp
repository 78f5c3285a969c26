#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/rollcast.hpp>

#include "parity/back_ends.hpp"
#include "support/models.hpp"

namespace rollcast {
namespace {

// Two SIMD groups and a tail, in which no group has one instance and repeat throughout.
constexpr std::uint64_t kEnvs = 46;
constexpr std::uint32_t kRepeats = 3;

Mdp two_instances() { return test::random_batch({.starts = 2, .all_available = false}, 2); }

/// A horizon makes the optimal policy, and so the learners, per step. A discount lets them be
/// folded.
std::vector<Mdp> models() {
  return {two_instances().with_horizon(5), two_instances().with_discount(0.3)};
}

Expert as_function(const Policy& table) {
  const auto ask = [table](std::span<const Question> questions) {
    std::vector<std::uint32_t> labels;
    labels.reserve(questions.size());
    for (const auto& [state, instance, step] : questions)
      labels.push_back(table.view().rule(instance, step.value_or(0), state));
    return labels;
  };
  return Expert::deterministic(ask, {.per_step = table.shape().steps > 1});
}

DaggerOptions usual(bool keep_trajectories) {
  return {.rounds = 3,
          .envs = kEnvs,
          .beta = linear_beta(2),
          .repeats = kRepeats,
          .seed = 7,
          .keep_trajectories = keep_trajectories,
          .diagnostics = false};
}

ROLLCAST_ON_EVERY_BACK_END(Imitation);

TEST_P(Imitation, AFunctionTeachesWhatItsTableDoes) {
  for (const Mdp& mdp : models()) {
    const Policy table = solve(Context::reference(), mdp).policy;
    const DaggerResult wanted = dagger(Context::reference(), mdp, table, usual(true));
    const Expert function = as_function(table);
    for (const Expert& expert :
         {function, Expert::stochastic(function.function(), {function.per_step()})}) {
      const DaggerResult seen = dagger(context(), mdp, expert, usual(true));
      EXPECT_EQ(seen.policies, wanted.policies);
      EXPECT_EQ(seen.data, wanted.data);
      EXPECT_EQ(seen.digest, wanted.digest);
      EXPECT_EQ(seen.queries, expert.deterministic_in(mdp) ? wanted.queries : wanted.labels);
    }
  }
}

TEST_P(Imitation, CountsAreThoseOfTheTrajectoriesWhetherOrNotTheseAreKept) {
  std::uint64_t digest = 0;
  for (const Mdp& mdp : models()) {
    for (const double noise : {0.0, 0.3}) {
      const Expert expert = Expert::noisy(mdp, solve(Context::reference(), mdp).policy, noise);
      const DaggerResult kept = dagger(Context::reference(), mdp, expert, usual(true));
      const DaggerResult counted = dagger(context(), mdp, expert, usual(false));
      Dagger recount(Context::reference(), mdp, expert, usual(false));
      DataSet steps{true};
      for (const Demonstration& d : kept.data.trajectories)
        steps.counts.push_back({d.repeat, d.instance, d.step, d.state, d.label});
      recount.aggregate(steps);
      EXPECT_EQ(counted.data, recount.data());
      EXPECT_EQ(counted.values, kept.values);
      for (const LabelCount& c : counted.data.counts) digest += (c.label + 1) * c.count;
      digest += counted.digest;
    }
  }
  EXPECT_EQ(digest, 0xd0a648f8a0f8ade5U);
}

TEST_P(Imitation, ALearnerIsTheSameAloneAndAmongOthers) {
  for (const Mdp& mdp : models()) {
    const auto run = [](const Context& on, const Mdp& part, std::uint32_t first,
                        std::uint32_t repeats) {
      return dagger(on, part, Expert::optimal(Context::reference(), part),
                    {.rounds = 2,
                     .envs = std::uint64_t{70} * part.instances(),
                     .steps = 3,
                     .repeats = repeats,
                     .first_repeat = first,
                     .test_episodes = 9 * part.instances()});
    };
    const DaggerResult all = run(context(), mdp, 0, 2);
    std::uint64_t digest = 0;
    for (std::uint32_t learner = 0; learner < 4; ++learner) {
      const DaggerResult alone = run(Context::reference(), mdp.slice(learner % 2), learner / 2, 1);
      EXPECT_EQ(alone.value, all.values[learner]);
      digest += alone.digest;
    }
    EXPECT_EQ(all.digest, digest);
    EXPECT_NE(all.values[0], all.values[2]);
  }
}

}  // namespace
}  // namespace rollcast
