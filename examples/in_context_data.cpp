// Writes a data set for in-context RL, as the Decision-Pretrained Transformer is trained on: for
// each task a context of transitions, a query state, and the actions that are optimal there.
//
//     in_context_data garnet:instances=100000 tasks.npz
#include <cstdint>
#include <exception>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <rollcast/rollcast.hpp>

namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t kContextLength = 100;
constexpr double kDiscount = 0.95;  // For models with no horizon of their own.

/// A context is one environment's first steps under the uniform policy, as [task][step].
void write_contexts(rollcast::ArrayWriter& file, const rollcast::Context& context,
                    const rollcast::Mdp& tasks) {
  rollcast::Simulator explorer(context, tasks, rollcast::Policy::uniform(),
                               {.envs = tasks.instances()}, kContextLength);
  const rollcast::Trajectories record = explorer.record(kContextLength).to_host();
  Indices state;
  Indices action;
  Indices next_state;
  std::vector<float> reward;
  std::vector<std::uint8_t> ended;
  for (std::uint32_t task = 0; task < tasks.instances(); ++task) {
    for (std::uint32_t step = 0; step < kContextLength; ++step) {
      const rollcast::Transition seen = record.at(step, task);
      state.push_back(seen.state);
      action.push_back(seen.action);
      next_state.push_back(seen.next_state);
      reward.push_back(seen.reward);
      ended.push_back(seen.terminated || seen.truncated ? 1 : 0);
    }
  }
  file.append("context_state", state, {kContextLength});
  file.append("context_action", action, {kContextLength});
  file.append("context_next_state", next_state, {kContextLength});
  file.append("context_reward", reward, {kContextLength});
  file.append_flags("context_ended", ended, {kContextLength});
}

/// A query is a random state that has actions, as if an episode began there.
void write_queries(rollcast::ArrayWriter& file, const rollcast::Context& context,
                   const rollcast::Mdp& tasks, std::mt19937_64& engine) {
  const rollcast::Solution solution = rollcast::solve(context, tasks);
  Indices query(tasks.instances());
  std::vector<std::uint8_t> optimal(std::size_t{tasks.instances()} * tasks.actions());
  for (std::uint32_t task = 0; task < tasks.instances(); ++task) {
    Indices best;
    while (best.empty()) {
      query[task] = static_cast<std::uint32_t>(engine() % tasks.states());
      best = rollcast::optimal_actions(tasks, solution, query[task], {.instance = task});
    }
    for (const std::uint32_t action : best)
      optimal[std::size_t{task} * tasks.actions() + action] = 1;
  }
  file.append("query_state", query);
  file.append_flags("optimal_actions", optimal, {tasks.actions()});
}

void write_data_set(const std::string& model, const std::string& path) {
  const rollcast::Context context;
  std::mt19937_64 engine;  // NOLINT(bugprone-random-generator-seed): the same queries every time.
  rollcast::ArrayWriter file(path);
  rollcast::open_model(model).family.for_each_chunk(context, [&](const rollcast::Mdp& chunk) {
    const rollcast::Mdp tasks = chunk.horizon() ? chunk : chunk.with_discount(kDiscount);
    write_contexts(file, context, tasks);
    write_queries(file, context, tasks, engine);
  });
  file.commit();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: in_context_data MODEL FILE.npz\n";
    return 2;
  }
  try {
    write_data_set(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
