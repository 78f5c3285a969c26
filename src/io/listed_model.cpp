#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <rollcast/core/random.hpp>
#include <rollcast/io/array_writer.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/chunked_file.hpp"
#include "io/model_formats.hpp"
#include "model/validation.hpp"

namespace rollcast::io {
namespace {

/// An array of a ModelView, in which null is an empty one.
template <class T>
std::span<const T> listed(const T* array, std::size_t size) {
  return {array, array != nullptr ? size : 0};
}

void append_entries(ArrayWriter& file, const core::ModelView& model, std::uint32_t outcomes) {
  constexpr std::uint32_t kBlockSize = 1U << 16;
  for (std::uint32_t first = 0; first < outcomes; first += kBlockSize) {
    std::vector<std::uint32_t> next_states;
    std::vector<std::uint8_t> terminal;
    for (std::uint32_t i = first; i < std::min(first + kBlockSize, outcomes); ++i) {
      next_states.push_back(model.next_state(i));
      terminal.push_back(model.terminal(i) ? 1 : 0);
    }
    file.append("next_state", next_states);
    file.append_flags("terminal", terminal);
  }
}

detail::ModelInfo read_info(const NpzReader& file) {
  const auto size = [&](std::string_view name) {
    return static_cast<std::uint32_t>(file.open(name).integer(kMaxRows));
  };
  detail::ModelInfo info{
      .shape = {.instances = size("instances"),
                .steps = size("steps"),
                .states = size("states"),
                .actions = size("actions"),
                .observations = size("observations"),
                .first_instance = file.open("first_instance").integer(core::kMaxIdentity)}};
  file.place().blame([&] { model::check_sizes(info); });
  info.state_names = file.open("state_names").names(info.shape.states);
  info.action_names = file.open("action_names").names(info.shape.actions);
  info.observation_names = file.open("observation_names").names(info.shape.observations);
  return info;
}

detail::ModelLists read_lists(const NpzReader& file, const core::ModelShape& shape) {
  // Each length is checked before the list is read, so that none can be longer than the model.
  const auto open = [&](std::string_view name, std::uint64_t length, bool may_be_empty = false) {
    NpyReader list = file.open(name);
    const bool fits = list.shape() == Shape{length} || (may_be_empty && list.shape() == Shape{0});
    if (!fits) list.refuse_shape(to_string({length}));
    return list;
  };
  const bool observed = shape.observations > 0;
  detail::ModelLists lists;

  lists.row_begin = open("row_begin", shape.rows() + 1).integers(kMaxOutcomes);
  const std::uint32_t outcomes = lists.row_begin.back();
  NpyReader probability = open("probability", outcomes);
  constexpr double kBytesPerOutcome = 48;  // In these lists, and in the model.
  file.place().require_memory(kBytesPerOutcome * outcomes, "the model");
  lists.probability = probability.list<double>();
  lists.entry = open("next_state", outcomes).integers(shape.states - 1);
  const std::vector<std::uint32_t> terminal = open("terminal", outcomes).integers(1);
  for (std::uint32_t i = 0; i < outcomes; ++i) lists.entry[i] |= terminal[i] * core::kTerminalBit;
  lists.reward = open("reward", outcomes).list<double>();
  lists.deviation = open("deviation", outcomes, true).list<float>();
  lists.observation = open("observation", observed ? outcomes : 0).integers(shape.observations - 1);

  lists.start_begin = open("start_begin", shape.instances + 1).integers(kMaxOutcomes);
  const std::uint32_t starts = lists.start_begin.back();
  lists.start_probability = open("start_probability", starts).list<double>();
  lists.start_state = open("start_state", starts).integers(shape.states - 1);
  lists.start_observation =
      open("start_observation", observed ? starts : 0).integers(shape.observations - 1);
  return lists;
}

}  // namespace

Mdp load_listed_model(const NpzReader& file) {
  detail::ModelInfo info = read_info(file);
  detail::ModelLists lists = read_lists(file, info.shape);
  return with_settings_of(file, file.place().blame([&] {
    return model::checked_mdp(std::move(info), std::move(lists));
  }));
}

void save_listed_model(const std::filesystem::path& path, const Mdp& mdp) {
  ArrayWriter file(path);
  const core::ModelView model = mdp.view();
  file.add_scalar("instances", model.instances);
  file.add_scalar("steps", model.steps);
  file.add_scalar("states", model.states);
  file.add_scalar("actions", model.actions);
  file.add_scalar("observations", model.observations);
  file.add_scalar("first_instance", model.first_instance);
  file.add_scalar("horizon", mdp.horizon().value_or(0));
  file.add_scalar("discount", mdp.discount());
  add_names(file, mdp);

  const std::uint32_t outcomes = model.row_begin[model.rows()];
  file.append("row_begin", listed(model.row_begin, model.rows() + 1));
  file.append("probability", listed(model.probability, outcomes));
  append_entries(file, model, outcomes);
  file.append("reward", listed(model.reward, outcomes));
  file.append("deviation", listed(model.deviation, outcomes));
  file.append("observation", listed(model.observation, outcomes));

  const std::uint32_t starts = model.start_begin[model.instances];
  file.append("start_begin", listed(model.start_begin, model.instances + 1));
  file.append("start_probability", listed(model.start_probability, starts));
  file.append("start_state", listed(model.start_state, starts));
  file.append("start_observation", listed(model.start_observation, starts));
  file.commit();
}

}  // namespace rollcast::io
