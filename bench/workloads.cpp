#include "workloads.hpp"

namespace rollcast::bench {

std::vector<Workload> workloads(std::uint64_t scale) {
  using On = const Context&;
  const std::uint64_t envs = scale * 65'536;
  const std::uint64_t many = scale * 4096;
  const Size of_bandits{many, 2000};
  const Size of_learners{scale * 1024, 50'000};
  const Family garnets = garnet({}, {many});
  const Family big = garnet({.states = 1'000'000}).with_horizon(100);
  const Family wide = garnet({.states = 1000, .successors = 200}).with_horizon(100);
  return {
      {"lake-stats",
       [=](On on) { return statistics(on, lake(), uniform_table(lake()), {envs, 1000}); }},
      {"lake-record", [=](On on) { return record(on, lake(), {envs, 256}); }},
      // A policy with a table for each step is not folded, so a step takes two draws and three
      // reads.
      {"lake-per-step",
       [=](On on) { return statistics(on, lake(), uniform_table(lake(), 200), {envs, 256}); }},
      {"lake-episodes", [=](On on) { return episodes(on, lake(), scale << 20); }},
      {"lake-step", [=](On on) { return single_steps(on, lake(), {many, 1000}); }},
      {"garnet-many",
       [=](On on) { return statistics(on, garnets.with_horizon(100), {envs, 1000}); }},
      {"garnet-big", [=](On on) { return statistics(on, big, {envs, 256}); }},
      {"garnet-wide", [=](On on) { return statistics(on, wide, {envs, 256}); }},
      {"garnet-queries",
       [=](On on) { return queries(on, garnet({}, {4096}).make_all(on), scale << 20); }},
      // Each step adds Gaussian noise to its reward.
      {"dirichlet-many", [=](On on) { return statistics(on, dirichlet({}, {many}), {envs, 100}); }},
      {"generate-many", [=](On on) { return generation(on, garnets); }},
      {"solve-many", [=](On on) { return solution(on, garnets); }},
      {"dagger", [=](On on) { return imitation(on, {envs, 100}); }},
      {"bandit-ucb", [=](On on) { return bandit(on, {.arms = 10}, agents::Ucb1{}, of_bandits); }},
      {"bandit-thompson",
       [=](On on) { return bandit(on, {.arms = 10}, agents::Thompson{}, of_bandits); }},
      {"linucb",
       [=](On on) {
         return bandit(on, Bandit::with_new_features(10, 8), agents::LinUcb{}, {scale * 1024, 500});
       }},
      {"q-learning",
       [=](On on) {
         return learning(on, cliffwalking(), agents::QLearning{.step_size = {0.5}}, of_learners);
       }},
      {"sarsa",
       [=](On on) {
         return learning(on, cliffwalking(), agents::Sarsa{.step_size = {0.5}}, of_learners);
       }},
      {"r-max", [=](On on) { return learning(on, riverswim(), agents::RMax{}, of_learners); }},
      {"mountaincar", [=](On on) { return driving(on, {envs, 256}); }}};
}

}  // namespace rollcast::bench
