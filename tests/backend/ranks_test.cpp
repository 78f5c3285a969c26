#include "support/ranks.hpp"

#include <new>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

namespace rollcast::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// The kind and the message of what `work` throws within `together`.
template <class Work>
std::string outcome_of(const Context& context, const Work& work) {
  try {
    context.ranks().together(work);
    return "none";
  } catch (const InvalidArgument& error) {
    return std::string("input: ") + error.what();
  } catch (const std::exception& error) {
    return std::string("failure: ") + error.what();
  }
}

TEST(Ranks, PortionsCoverEveryEnvironmentOnce) {
  for (const unsigned size : {1, 2, 3, 5}) {
    for (const auto& [instances, replicas] : {std::pair(1, 1), {1, 7}, {7, 1}, {2, 2}, {4, 30}}) {
      std::vector<int> taken(static_cast<std::size_t>(instances) * replicas);
      std::uint64_t before = 0;
      for (const Portion& own : on_ranks(size, [&](const Context& context) {
             return context.ranks().portion(instances, replicas);
           })) {
        if (own.spare) continue;
        EXPECT_EQ(own.envs_before, std::exchange(before, before + own.envs()));
        for (std::uint64_t env = 0; env < own.envs(); ++env) {
          const std::uint64_t instance = own.first_instance + env / own.replicas;
          ++taken.at(instance * replicas + own.first_replica + env % own.replicas);
        }
      }
      EXPECT_THAT(taken, Each(1)) << size << " ranks, " << instances << " x " << replicas;
    }
  }
}

TEST(Ranks, GatherListsOfAnyLength) {
  const auto list_of = [](std::size_t rank) {
    return std::vector(rank * 128, 0.5 + static_cast<double>(rank));
  };
  const auto all = on_ranks(3, [&](const Context& context) {
    return context.ranks().gather(list_of(context.ranks().rank()));
  });
  EXPECT_THAT(all, Each(ElementsAre(list_of(0), list_of(1), list_of(2))));
}

TEST(Ranks, AnErrorStopsTheOthersInTheMiddleOfTheirWorkAndTheyCanGoOn) {
  const auto outcomes = on_ranks(3, [](const Context& context) {
    const std::string outcome = outcome_of(context, [&] {
      if (context.ranks().rank() == 1) throw InvalidArgument("no such file");
      // These would take years.
      const Context on = context.ranks().rank() == 0 ? context : context.alone();
      (void)rollout(on, frozenlake(), Policy::uniform(), {.envs = 64, .steps = 1ULL << 50});
    });
    EXPECT_EQ(rollout(context, frozenlake(), Policy::uniform(), {.envs = 7, .steps = 9}).steps, 63);
    return outcome;
  });
  EXPECT_THAT(outcomes, ElementsAre("input: rank 1: no such file", "input: no such file",
                                    "input: rank 1: no such file"));
}

TEST(Ranks, AllThrowTheGravestError) {
  const auto outcomes = on_ranks(3, [](const Context& context) {
    return outcome_of(context, [&] {
      if (context.ranks().rank() == 0) throw OutOfQueries("no more");
      if (context.ranks().rank() == 2) throw std::bad_alloc();
    });
  });
  EXPECT_THAT(outcomes, ElementsAre("failure: rank 2: out of host memory",
                                    "failure: rank 2: out of host memory", HasSubstr("bad_alloc")));
}

TEST(Ranks, AnErrorKeepsItsType) {
  on_ranks(2, [](const Context& context) {
    const auto work = [&] {
      if (context.ranks().rank() == 1) throw EndlessEpisode("for ever");
    };
    EXPECT_THROW(context.ranks().together(work), EndlessEpisode);
    return 0;
  });
}

TEST(Ranks, NameTheirOwnFilesAndShareTheirMachinesMemory) {
  on_ranks(2, [](const Context& context) {
    const Ranks& ranks = context.ranks();
    const std::string place = std::to_string(ranks.rank()) + "-of-2";
    EXPECT_EQ(ranks.own_file("a/log.csv"), "a/log." + place + ".csv");
    EXPECT_EQ(ranks.own_file("log"), "log-" + place);
    EXPECT_THROW((void)ranks.own_file("a/"), InvalidArgument);
    EXPECT_THAT(outcome_of(context, [&] { context.require_memory(1e18, "this"); }),
                HasSubstr("GB for each of its ranks"));
    return 0;
  });
}

TEST(Ranks, RefuseToWorkOnDifferentInputs) {
  const auto outcomes = [](const auto& call) {
    return on_ranks(2, [&](const Context& context) {
      return outcome_of(context, [&] { (void)call(context, context.ranks().rank()); });
    });
  };
  const Mdp lake = frozenlake();
  EXPECT_THAT(outcomes([&](const Context& context, unsigned rank) {
                return estimate(context, lake.with_horizon(5 + rank), Policy::uniform());
              }),
              Each(HasSubstr("rank 1 has another model than rank 0")));
  EXPECT_THAT(outcomes([&](const Context& context, unsigned rank) {
                return dagger(context, lake, Policy::uniform(), {.seed = rank});
              }),
              Each(HasSubstr("rank 1 has another model, expert or set of options")));
  EXPECT_THAT(outcomes([&](const Context& context, unsigned rank) {
                return play(context, {}, open_agent(rank == 0 ? "ucb1" : "thompson"));
              }),
              Each(HasSubstr("rank 1 has another bandit, agent")));
}

TEST(Contexts, WorkFromSeparateThreadsOnOneModel) {
  const Mdp mdp = open_model("garnet:instances=4").family.make_all(Context::cpu()).with_horizon(12);
  const auto work = [&](std::uint64_t seed) {
    const Context context = Context::cpu(2);
    const Solution best = solve(context, mdp);
    const auto learned =
        dagger(context, mdp, best.policy, {.rounds = 3, .envs = 256, .seed = seed});
    return std::tuple(best.value, learned.digest, learned.value,
                      estimate(context, mdp, best.policy, {4000, seed}).digest,
                      play(context, {}, open_agent("thompson"), {100, 50, seed}).digest);
  };
  std::vector<std::future<decltype(work(0))>> at_once(4);
  for (std::size_t seed = 0; seed < at_once.size(); ++seed)
    at_once[seed] = std::async(std::launch::async, work, seed);
  for (std::size_t seed = 0; seed < at_once.size(); ++seed)
    EXPECT_EQ(at_once[seed].get(), work(seed));
}

}  // namespace
}  // namespace rollcast::test
