#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/arrays.hpp>
#include <rollcast/mdp_builder.hpp>

#include "files/text.hpp"
#include "io/held_array.hpp"
#include "io/model_formats.hpp"
#include "model/array_lookup.hpp"
#include "model/validation.hpp"

namespace rollcast::io {
namespace {

void check_no_mistaken_names(const NpzReader& file) {
  file.check_not_misnamed(
      "start", "starts start_state s0 p0 d0 d_0 mu mu0 rho rho0 init initial initial_state");
  file.check_not_misnamed("terminal",
                          "terminals terminal_states is_terminal terminated done absorbing");
  file.check_not_misnamed("discount", "discount_factor gamma");
  file.check_not_misnamed("horizon", "h");
}

/// The axes of P and their lengths, from which those of the other arrays follow.
class Layout {
 public:
  Layout(const NpzReader& file, const NpyReader& transition, bool actions_first)
      : shape_(transition.shape()) {
    const std::size_t rank = shape_.size();
    const std::string expected = actions_first ? "[A, S, S]" : "[S, A, S]";
    if (rank < 3 || rank > 5) transition.refuse_shape(expected);
    if (shape_[rank - (actions_first ? 2 : 3)] != shape_[rank - 1]) {
      const bool swapped = !actions_first && shape_[rank - 2] == shape_[rank - 1];
      transition.refuse_shape(
          swapped
              ? expected + ". This looks like [A, S, S], so give --layout ASS, or set actions_first"
              : expected);
    }
    if (rank == 4 && file.has("instances") == file.has("steps")) {
      transition.refuse(fmt::format(
          "the first axis may be of instances or of steps; save either instances={0} or steps={0} "
          "beside it",
          shape_.front()));
    }
    axes_ = rank == 3 ? "san" : rank == 5 ? "ihsan" : file.has("steps") ? "hsan" : "isan";
    if (actions_first) axes_.replace(rank - 3, 2, "as");
    if (std::ranges::max(shape_) > kMaxRows)
      transition.refuse_shape(fmt::format("axes of at most {}", kMaxRows));
    const core::ModelShape sizes{length('i'), length('h'), length('s'), length('a')};
    file.place().blame([&] { model::check_sizes({.shape = sizes}); });
    constexpr double kBytesPerRow = 28;
    file.place().require_memory(kBytesPerRow * static_cast<double>(sizes.rows()), "the model");
    for (const auto& [name, letter] : {std::pair("instances", 'i'), std::pair("steps", 'h')}) {
      if (!file.has(name) || file.open(name).integer(kMaxRows) == length(letter)) continue;
      transition.refuse_shape(fmt::format("an axis as long as the array {} says", name));
    }
  }

  [[nodiscard]] const std::string& axes() const { return axes_; }

  [[nodiscard]] std::uint32_t length(char letter) const {
    const std::size_t axis = axes_.find(letter);
    return axis == std::string::npos ? 1 : static_cast<std::uint32_t>(shape_[axis]);
  }

  /// Toolboxes that put the actions first in P keep R as [S, A], or go by the state alone.
  [[nodiscard]] std::string_view reward_forms() const {
    if (axes_.ends_with("san")) return "sa san hsa hsan isa isan ihsa ihsan";
    return length('s') == length('a') ? "s sa asn hasn iasn ihasn" : "s sa as asn hasn iasn ihasn";
  }

  /// The one of `forms` that has the shape of `array`, and no axis that P lacks.
  [[nodiscard]] std::string axes_of(const NpyReader& array, std::string_view forms) const {
    std::vector<std::string> expected;
    std::vector<std::string_view> fitting;
    for (const std::string_view form : split(forms, ' ')) {
      if (form.find_first_not_of(axes_) != std::string_view::npos) continue;
      Shape shape;
      for (const char letter : form) shape.push_back(length(letter));
      expected.push_back(to_string(shape));
      if (shape == array.shape()) fitting.push_back(form);
    }
    if (fitting.empty()) array.refuse_shape(fmt::format("{}", fmt::join(expected, " or ")));
    if (fitting.size() > 1) {
      array.refuse(fmt::format("the shape {} can be read in two ways; give it the shape of P",
                               to_string(array.shape())));
    }
    return std::string(fitting.front());
  }

 private:
  Shape shape_;
  std::string axes_;
};

HeldArray hold(const NpzReader& file, NpyReader array, std::string axes) {
  HeldArray held(file.place(), std::move(axes), array.shape());
  array.for_each_nonzero([&](const Shape& index, double value) { held.add(index, value); });
  return held;
}

std::optional<HeldArray> read_by_state(const NpzReader& file, std::string_view name,
                                       const Layout& layout) {
  if (!file.has(name)) return std::nullopt;
  NpyReader array = file.open(name);
  std::string axes = layout.axes_of(array, "s is");
  return hold(file, std::move(array), std::move(axes));
}

/// Stops at once at a row that is far from being a distribution, unless it is a terminal state's:
/// a small compressed file can hold billions of ones.
HeldArray read_transitions(const NpzReader& file, NpyReader array, const Layout& layout,
                           const std::optional<HeldArray>& terminal) {
  model::Point sizes{};
  std::optional<model::ArrayLookup> ends;
  if (terminal) ends.emplace("terminal", terminal->view(), "s", "i", sizes);
  const std::vector<std::uint32_t> rows(array.shape().begin(), array.shape().end() - 1);
  const auto is_ignored = [&](const Shape& index) {
    model::Point point{layout.axes().starts_with('i') ? static_cast<std::uint32_t>(index[0]) : 0};
    point[model::kState] = static_cast<std::uint32_t>(index[layout.axes().find('s')]);
    return ends && ends->at(point) != 0;
  };

  HeldArray held(file.place(), layout.axes(), array.shape());
  std::vector<float> sums;
  array.for_each_nonzero([&](const Shape& index, double value) {
    const std::uint64_t row = offset_of(index, rows, rows.size());
    if (row >= sums.size()) sums.resize(row + 1);
    sums[row] += static_cast<float>(value);
    if (sums[row] <= 2 || std::isnan(sums[row])) return held.add(index, value);
    if (is_ignored(index)) return;
    array.refuse(fmt::format("the row {} sums to {} or more; expected probabilities that sum to 1",
                             to_string({index.begin(), index.end() - 1}), sums[row]));
  });
  if (held.empty()) array.refuse("every element is 0; expected probabilities");
  return held;
}

/// R may have a number for every next state, so beside a sparse P this keeps those that are paid.
HeldArray read_rewards(const NpzReader& file, NpyReader array, const Layout& layout,
                       const ArrayView& transition) {
  const std::string axes = layout.axes_of(array, layout.reward_forms());
  if (!axes.ends_with('n') || !transition.indices) return hold(file, std::move(array), axes);

  const std::span indices = *transition.indices;
  const std::size_t shared_axes = transition.axes.ends_with(axes) ? axes.size() : 3;
  std::vector<std::uint64_t> paid;
  paid.reserve(transition.values.size());
  for (std::size_t i = 0; i < indices.size(); i += transition.axes.size()) {
    paid.push_back(offset_of(&indices[i], transition.shape, shared_axes));
  }
  if (!std::ranges::is_sorted(paid)) std::ranges::sort(paid);
  HeldArray rewards(file.place(), axes, array.shape());
  const std::vector<std::uint32_t> shape = rewards.view().shape;
  array.for_each_nonzero([&](const Shape& index, double value) {
    if (std::ranges::binary_search(paid, offset_of(index, shape, shared_axes)))
      rewards.add(index, value);
  });
  return rewards;
}

}  // namespace

Mdp load_dense_model(const NpzReader& file, bool actions_first) {
  NpyReader p = file.open("P");
  NpyReader r = file.open("R");
  check_no_mistaken_names(file);
  const Layout layout(file, p, actions_first);
  const std::optional<HeldArray> start = read_by_state(file, "start", layout);
  const std::optional<HeldArray> terminal = read_by_state(file, "terminal", layout);
  const HeldArray transition = read_transitions(file, std::move(p), layout, terminal);
  const HeldArray reward = read_rewards(file, std::move(r), layout, transition.view());
  MdpArrays arrays{.transition = transition.view(), .reward = reward.view()};
  if (start) arrays.start = start->view();
  if (terminal) arrays.terminal = terminal->view();

  const auto read_names = [&](std::string_view name, char axis) {
    return file.has(name) ? file.open(name).names(layout.length(axis)) : Names();
  };
  arrays.state_names = read_names("state_names", 's');
  arrays.action_names = read_names("action_names", 'a');
  return with_settings_of(file, file.place().blame([&] { return make_mdp(arrays); }));
}

}  // namespace rollcast::io
