// Writes a data set for in-context RL, as the Decision-Pretrained Transformer is trained on: for
// each task a context of transitions, a query state, and the actions that are optimal there.
//
//     in_context_data garnet:instances=100000 tasks.npz
//     in_context_data keytodoor:instances=1000 tasks.npz 0.95
//
// A last argument replaces the model's discount. docs/models.md lists the arrays.
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <rollcast/rollcast.hpp>

namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t kContextLength = 100;
constexpr double kDiscount = 0.95;  // For models with neither a horizon nor a discount.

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

/// A query is a random state that has actions, as if an episode began there. Returns how many
/// teach nothing, since every action is optimal there.
std::uint64_t write_queries(rollcast::ArrayWriter& file, const rollcast::Context& context,
                            const rollcast::Mdp& tasks) {
  const rollcast::Solution solution = rollcast::solve(context, tasks);
  Indices query(tasks.instances());
  std::vector<std::uint8_t> optimal(std::size_t{tasks.instances()} * tasks.actions());
  std::uint64_t all_optimal = 0;
  for (std::uint32_t task = 0; task < tasks.instances(); ++task) {
    std::mt19937_64 engine(tasks.first_instance() + task);  // The same query in any data set.
    Indices best;
    while (best.empty()) {
      query[task] = static_cast<std::uint32_t>(engine() % tasks.states());
      best = rollcast::optimal_actions(tasks, solution, query[task], {.instance = task});
    }
    for (const std::uint32_t action : best)
      optimal[std::size_t{task} * tasks.actions() + action] = 1;
    if (best.size() == tasks.actions()) ++all_optimal;
  }
  file.append("query_state", query);
  file.append_flags("optimal_actions", optimal, {tasks.actions()});
  return all_optimal;
}

void write_data_set(const std::string& model, const std::string& path,
                    std::optional<double> discount) {
  const rollcast::Context context;
  const rollcast::Family family = rollcast::open_model(model).family;
  if (!discount) {
    const rollcast::Mdp first = family.make(context, 0, 1);
    discount = first.horizon() || first.discount() < 1 ? first.discount() : kDiscount;
  }
  rollcast::ArrayWriter file(path);
  file.add_scalar("discount", *discount);
  std::uint64_t all_optimal = 0;
  family.with_discount(*discount).for_each_chunk(context, [&](const rollcast::Mdp& tasks) {
    write_contexts(file, context, tasks);
    all_optimal += write_queries(file, context, tasks);
  });
  file.commit();
  if (*discount == 1 && 2 * all_optimal > family.size()) {
    std::cerr << "every action is optimal in " << all_optimal << " of " << family.size()
              << " queries; give a discount if labels should take a shortest way\n";
  }
}

std::optional<double> read_number(const std::string& text) {
  std::istringstream stream(text);
  double number = 0;
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  const std::optional<double> discount = argc == 4 ? read_number(argv[3]) : std::nullopt;
  if (argc != 3 && !discount) {
    std::cerr << "usage: in_context_data MODEL FILE.npz [DISCOUNT]\n";
    return 2;
  }
  try {
    write_data_set(argv[1], argv[2], discount);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
