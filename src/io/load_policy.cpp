#include <cmath>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <rollcast/io.hpp>

#include "io/format.hpp"
#include "io/load_csv_policy.hpp"
#include "io/npz_reader.hpp"
#include "io/policy_tables.hpp"

namespace rollcast {
namespace io {
namespace {

std::uint32_t to_steps(const NpyReader& array, std::uint64_t length) {
  if (length == 0 || !std::in_range<std::uint32_t>(length))
    array.refuse_shape("1 to 2^32 - 1 steps");
  return static_cast<std::uint32_t>(length);
}

/// `numbers` is indexed [instance][step][state], and may hold anything for a state with no action.
Policy from_actions(const std::vector<double>& numbers, const Mdp& mdp, PolicyShape shape) {
  const Choices choices(mdp, shape);
  const std::uint32_t count = mdp.actions();
  std::vector<std::uint32_t> actions;
  actions.reserve(numbers.size());
  for_each_state(shape, mdp.states(), [&](std::uint32_t state, At at) {
    const double number = numbers[actions.size()];
    const bool valid = number >= 0 && number < count && number == std::floor(number);
    if (!valid && !choices.in(state, at).empty()) {
      throw InvalidArgument(fmt::format("the action for {} is {}; expected an integer from 0 to {}",
                                        mdp.describe(state, at), number, count - 1));
    }
    actions.push_back(valid ? static_cast<std::uint32_t>(number) : Policy::kAnyAction);
  });
  return Policy::deterministic(mdp, std::move(actions), shape);
}

Policy load_npy(const std::filesystem::path& path, const Mdp& mdp) {
  NpyReader array(path);
  const Shape given = array.shape();
  const std::size_t rank = given.size();
  if (given == Shape{mdp.states()}) {
    const std::vector<double> actions = array.list<double>();
    return Place{&path}.blame([&] { return from_actions(actions, mdp, {}); });
  }
  const bool fits = rank >= 2 && rank <= 4 && given[rank - 2] == mdp.states() &&
                    given[rank - 1] == mdp.actions() &&
                    (rank < 4 || given.front() == 1 || given.front() == mdp.instances());
  if (!fits) {
    array.refuse_shape(
        fmt::format("[{0}] of actions, or [{0}, {1}], [steps, {0}, {1}] or "
                    "[{2}, steps, {0}, {1}] of probabilities",
                    mdp.states(), mdp.actions(), mdp.instances()));
  }
  if (rank == 3 && mdp.instances() > 1 && given.front() == mdp.instances()) {
    array.refuse_shape(
        "[instances, steps, S, A], with 1 for either, since the first axis may be both");
  }
  const PolicyShape shape{.steps = rank > 2 ? to_steps(array, given[rank - 3]) : 1,
                          .instances = rank > 3 ? static_cast<std::uint32_t>(given.front()) : 1};
  const std::vector<double> probabilities = array.slice(0, given.front());
  return Place{&path}.blame([&] { return Policy::stochastic(mdp, probabilities, shape); });
}

/// Where the first instance of `mdp` is among the `tables` that the array `instance` numbers.
std::uint64_t find_first_table(const NpzReader& file, std::uint64_t tables, const Mdp& mdp) {
  NpyReader numbers = file.open("instance");
  if (numbers.shape() != Shape{tables}) numbers.refuse_shape(to_string({tables}));
  const double first = file.open("instance").slice(0, 1).front();
  const auto wanted = static_cast<double>(mdp.first_instance());
  const double last = first + static_cast<double>(tables - 1);
  const bool covered = first >= 0 && first <= wanted && wanted + mdp.instances() - 1 <= last;
  if (!covered) {
    numbers.refuse(fmt::format("the policy is for instances {} to {}; expected {} to {} among them",
                               first, last, wanted, wanted + mdp.instances() - 1));
  }
  const auto offset = static_cast<std::uint64_t>(wanted - first);
  double expected = wanted;
  for (const double number : numbers.slice(offset, mdp.instances())) {
    if (number != expected++) numbers.refuse("the numbers are not consecutive");
  }
  return offset;
}

/// Another model's numbers for the same states would silently give another policy.
void check_names(const NpzReader& file, std::string_view array, const Names& names,
                 std::uint32_t count) {
  if (!file.has(array)) return;
  NpyReader reader = file.open(array);
  const Names saved = reader.names(count);
  for (std::uint32_t i = 0; i < saved.size() && !names.empty(); ++i) {
    if (saved[i] == names[i]) continue;
    reader.refuse(
        fmt::format("name {} is {}; the model's is {}", i, quote(saved[i]), quote(names[i])));
  }
}

Policy load_npz(const std::filesystem::path& path, const Mdp& mdp) {
  const NpzReader file(path);
  const bool stochastic = file.has("probability");
  NpyReader array = file.open(stochastic ? "probability" : "action");
  const Shape given = array.shape();
  const bool fits = given.size() == (stochastic ? 4 : 3) && given[0] > 0 &&
                    given[2] == mdp.states() && (!stochastic || given[3] == mdp.actions());
  if (!fits) {
    array.refuse_shape(fmt::format("[instances, steps, {}{}] for a policy", mdp.states(),
                                   stochastic ? fmt::format(", {}", mdp.actions()) : ""));
  }
  check_names(file, "state_names", mdp.state_names(), mdp.states());
  check_names(file, "action_names", mdp.action_names(), mdp.actions());

  const bool numbered = file.has("instance");
  if (!numbered && given[0] != 1 && given[0] != mdp.instances()) {
    array.refuse_shape(fmt::format("1 or {} instances", mdp.instances()));
  }
  const PolicyShape shape{.steps = to_steps(array, given[1]),
                          .instances = numbered || given[0] > 1 ? mdp.instances() : 1};
  const std::vector<double> numbers =
      array.slice(numbered ? find_first_table(file, given[0], mdp) : 0, shape.instances);
  return file.place().blame([&] {
    return stochastic ? Policy::stochastic(mdp, numbers, shape) : from_actions(numbers, mdp, shape);
  });
}

}  // namespace
}  // namespace io

Policy load_policy(const std::filesystem::path& path, const Mdp& mdp) {
  using enum io::Format;
  const io::Format format = io::format_of(path, {kCsv, kTsv, kNpy, kNpz});
  if (format == kNpy) return io::load_npy(path, mdp);
  if (format == kNpz) return io::load_npz(path, mdp);
  return io::load_csv_policy(path, mdp);
}

}  // namespace rollcast
