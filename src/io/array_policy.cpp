#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/core/random.hpp>

#include "files/npz_reader.hpp"
#include "files/text.hpp"
#include "io/policy_reader.hpp"
#include "io/policy_tables.hpp"
#include "model/policy_rows.hpp"

namespace rollcast::io {
namespace {

/// `numbers` is indexed [instance][step][state], and may hold anything for a state with no action.
Policy from_actions(const std::vector<double>& numbers, const Mdp& mdp, PolicyShape shape) {
  const Choices choices(mdp, shape);
  const std::uint32_t count = mdp.actions();
  std::vector<std::uint32_t> actions;
  actions.reserve(numbers.size());
  for_each_state(shape, model::table_rows(mdp, shape), [&](std::uint32_t state, At at) {
    const double number = numbers[actions.size()];
    const bool valid = number >= 0 && number < count && number == std::floor(number);
    if (!valid && !choices.in(state, at).empty()) {
      throw InvalidArgument(fmt::format("the action for {} is {}; expected an integer from 0 to {}",
                                        model::describe(mdp, shape, state, at), number, count - 1));
    }
    actions.push_back(valid ? static_cast<std::uint32_t>(number) : Policy::kAnyAction);
  });
  return Policy::deterministic(mdp, std::move(actions), shape);
}

/// What an array's axes mean: [instance][step][state], and [action] if it is stochastic.
struct PolicyLayout {
  InstanceRange family;
  std::optional<InstanceRange> instances;  ///< Those with a table, unless one serves all.
  std::uint64_t steps = 1;
  bool stochastic = false;
  bool observes = false;
};

class ArrayPolicy : public PolicyReader {
 public:
  ArrayPolicy(Place file, std::unique_ptr<NpzReader> archive, NpyReader array,
              const PolicyLayout& layout)
      : file_(file), archive_(std::move(archive)), array_(std::move(array)), layout_(layout) {
    if (layout.steps == 0 || !std::in_range<std::uint32_t>(layout.steps)) {
      array_.refuse_shape("1 to 2^32 - 1 steps");
    }
  }

  Policy load(const Mdp& chunk) override {
    PolicyShape shape{.steps = static_cast<std::uint32_t>(layout_.steps),
                      .instances = layout_.instances ? chunk.instances() : 1,
                      .observes = layout_.observes};
    file_.blame([&] { model::check_shape(chunk, shape); });
    shape.steps = std::min(shape.steps, chunk.horizon().value_or(1));
    if (layout_.instances || numbers_.empty()) read_tables(chunk, shape);
    return file_.blame([&] {
      return layout_.stochastic ? Policy::stochastic(chunk, numbers_, shape)
                                : from_actions(numbers_, chunk, shape);
    });
  }

 private:
  void read_tables(const Mdp& chunk, PolicyShape shape) {
    const std::uint64_t per_step =
        std::uint64_t{model::table_rows(chunk, shape)} * (layout_.stochastic ? chunk.actions() : 1);
    const std::uint64_t per_instance = shape.steps * per_step;
    constexpr double kBytesPerNumber = 20;  // Here, and in the policy.
    file_.require_memory(kBytesPerNumber * shape.instances * static_cast<double>(per_instance),
                         "the policy");
    const std::uint64_t first =
        layout_.instances ? chunk.first_instance() - layout_.instances->first : 0;
    numbers_.clear();
    for (std::uint64_t table = first; table < first + shape.instances; ++table) {
      array_.copy(table * layout_.steps * per_step, per_instance, numbers_);
    }
    if (!layout_.instances || InstanceRange::of(chunk).end() == layout_.family.end()) {
      array_.read_to_end();
    }
  }

  Place file_;
  std::unique_ptr<NpzReader> archive_;  ///< What `array_` reads from, if it is in one.
  NpyReader array_;
  PolicyLayout layout_;
  std::vector<double> numbers_;  ///< The tables of the last chunk.
};

/// The instances that the array `instance` gives for a policy's `tables`.
InstanceRange read_instances(NpyReader numbers, std::uint64_t tables, InstanceRange family) {
  if (numbers.shape() != Shape{tables}) numbers.refuse_shape(to_string({tables}));
  InstanceRange range{.count = 0};
  numbers.for_each_integer(core::kMaxIdentity, [&](std::uint64_t number) {
    if (range.count == 0) range.first = number;
    if (number != range.end()) {
      numbers.refuse(
          fmt::format("{} follows {}; expected consecutive numbers", number, range.end() - 1));
    }
    ++range.count;
  });
  if (!range.covers(family)) {
    numbers.refuse(fmt::format("the policy is for instances {} to {}; expected {} to {} among them",
                               range.first, range.end() - 1, family.first, family.end() - 1));
  }
  return range;
}

/// The instances of `tables` that have no numbers.
std::optional<InstanceRange> assume_instances(const NpyReader& array, std::uint64_t tables,
                                              InstanceRange family) {
  if (tables == 1) return std::nullopt;
  if (tables != family.count) {
    array.refuse_shape(
        fmt::format("a first axis of 1, or of the model's {} instances", family.count));
  }
  return family;
}

/// Another model's numbers for the same states would silently give another policy.
void check_names(const NpzReader& file, const std::string& kind, const Names& names,
                 std::uint32_t count) {
  if (!file.has(kind + "_names")) return;
  NpyReader reader = file.open(kind + "_names");
  const Names saved = reader.names(count);
  for (std::uint32_t i = 0; i < saved.size() && !names.empty(); ++i) {
    if (saved[i] == names[i]) continue;
    reader.refuse(
        fmt::format("name {} is {}; the model's is {}", i, quote(saved[i]), quote(names[i])));
  }
}

}  // namespace

std::unique_ptr<PolicyReader> open_npy_policy(const std::filesystem::path& path, const Mdp& mdp,
                                              InstanceRange family) {
  NpyReader array(path);
  const Shape given = array.shape();
  const std::size_t rank = given.size();
  const bool stochastic =
      rank >= 2 && rank <= 4 && given[rank - 2] == mdp.states() && given[rank - 1] == mdp.actions();
  if (!stochastic && given != Shape{mdp.states()}) {
    array.refuse_shape(fmt::format(
        "[{0}] of actions, or [{0}, {1}], [steps, {0}, {1}] or [{2}, steps, {0}, {1}] of "
        "probabilities{3}",
        mdp.states(), mdp.actions(), family.count,
        mdp.observations() > 0 ? ". A policy over observations needs a CSV or a .npz" : ""));
  }
  if (rank == 3 && family.count > 1 && given.front() == family.count) {
    array.refuse_shape(
        "[instances, steps, S, A], with 1 for either, since the first axis may be both");
  }
  const PolicyLayout layout{
      .family = family,
      .instances = assume_instances(array, rank > 3 ? given.front() : 1, family),
      .steps = rank > 2 ? given[rank - 3] : 1,
      .stochastic = stochastic};
  return std::make_unique<ArrayPolicy>(Place{&path}, nullptr, std::move(array), layout);
}

std::unique_ptr<PolicyReader> open_npz_policy(const std::filesystem::path& path, const Mdp& mdp,
                                              InstanceRange family) {
  auto file = std::make_unique<NpzReader>(path);
  const PolicyShape shape{.observes =
                              file->has("observes") && file->open("observes").integer(1) == 1};
  file->place().blame([&] { model::check_shape(mdp, shape); });
  const std::uint32_t rows = model::table_rows(mdp, shape);

  const bool stochastic = file->has("probability");
  NpyReader array = file->open(stochastic ? "probability" : "action");
  const Shape given = array.shape();
  const bool fits = given.size() == (stochastic ? 4 : 3) && given[0] > 0 && given[2] == rows &&
                    (!stochastic || given[3] == mdp.actions());
  if (!fits) {
    array.refuse_shape(fmt::format("[instances, steps, {}{}] for a policy over {}s", rows,
                                   stochastic ? fmt::format(", {}", mdp.actions()) : "",
                                   model::row_kind(shape)));
  }
  check_names(*file, model::row_kind(shape), model::row_names(mdp, shape), rows);
  check_names(*file, "action", mdp.action_names(), mdp.actions());

  const PolicyLayout layout{
      .family = family,
      .instances = file->has("instance") ? read_instances(file->open("instance"), given[0], family)
                                         : assume_instances(array, given[0], family),
      .steps = given[1],
      .stochastic = stochastic,
      .observes = shape.observes};
  return std::make_unique<ArrayPolicy>(Place{&path}, std::move(file), std::move(array), layout);
}

}  // namespace rollcast::io
