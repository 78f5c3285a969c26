#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/arrays.hpp>
#include <rollcast/mdp_builder.hpp>

#include "io/model_formats.hpp"
#include "io/text.hpp"
#include "model/validation.hpp"

namespace rollcast::io {
namespace {

/// The optional arrays, and what else people call them. Ignoring those would drop their data.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kMistakenNames{
    {{"start", "start starts start_state s0 p0 d0 d_0 mu mu0 rho rho0 init initial initial_state"},
     {"terminal", "terminal terminals terminal_states is_terminal terminated done absorbing"},
     {"discount", "discount discount_factor gamma"},
     {"horizon", "horizon h"}}};

void check_no_mistaken_names(const NpzReader& file) {
  for (const auto& [name, mistaken] : kMistakenNames) {
    if (file.has(name)) continue;
    const std::vector<std::string_view> others = split(mistaken, ' ');
    for (const std::string& given : file.names()) {
      if (std::ranges::find(others, lower_case(given)) == others.end()) continue;
      file.place().refuse(fmt::format("there is an array {} and no array {}; rename or remove it",
                                      quote(given), name));
    }
  }
}

/// The elements of an array that are not 0.
struct Nonzeros {
  std::string axes;
  std::vector<std::uint32_t> shape;
  std::vector<double> values;
  std::vector<std::uint32_t> indices;

  Nonzeros(std::string letters, const Shape& lengths)
      : axes(std::move(letters)), shape(lengths.begin(), lengths.end()) {}

  void add(const Shape& index, double value) {
    values.push_back(value);
    indices.insert(indices.end(), index.begin(), index.end());
  }
  [[nodiscard]] ArrayView view() const { return {axes, shape, values, indices}; }
};

/// The axes of P and their lengths, from which those of the other arrays follow.
class Layout {
 public:
  Layout(const NpzReader& file, const NpyReader& transition) : shape_(transition.shape()) {
    const std::size_t rank = shape_.size();
    if (rank < 3 || rank > 5) transition.refuse_shape("[S, A, S]");
    if (shape_[rank - 3] != shape_[rank - 1]) {
      transition.refuse_shape(shape_[rank - 2] != shape_[rank - 1]
                                  ? "[S, A, S]"
                                  : "[S, A, S]. This looks like [A, S, S], so save "
                                    "P.swapaxes(-3, -2), and R likewise if it has next states");
    }
    if (rank == 4 && file.has("instances") == file.has("steps")) {
      transition.refuse(fmt::format(
          "the first axis may be of instances or of steps; save either instances={0} or steps={0} "
          "beside it",
          shape_.front()));
    }
    axes_ = rank == 3 ? "san" : rank == 5 ? "ihsan" : file.has("steps") ? "hsan" : "isan";
    if (std::ranges::max(shape_) > kMaxRows)
      transition.refuse_shape(fmt::format("axes of at most {}", kMaxRows));
    file.place().blame([&] {
      model::check_sizes({.shape = {length('i'), length('h'), length('s'), length('a')}});
    });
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

Nonzeros read_nonzeros(NpyReader array, std::string axes) {
  Nonzeros nonzeros(std::move(axes), array.shape());
  array.for_each_nonzero([&](const Shape& index, double value) { nonzeros.add(index, value); });
  return nonzeros;
}

/// The offset of an element among those that differ only along the last `axes` axes.
template <class Index>
std::uint64_t offset_of(const Index& index, std::span<const std::uint32_t> shape,
                        std::size_t axes) {
  std::uint64_t offset = 0;
  for (std::size_t axis = shape.size() - axes; axis < shape.size(); ++axis) {
    offset = offset * shape[axis] + index[axis];
  }
  return offset;
}

/// R may have a number for every next state, so this keeps those that some outcome pays.
Nonzeros read_rewards(NpyReader array, const Layout& layout, const Nonzeros& transition) {
  const std::string axes = layout.axes_of(array, "sa san hsa hsan isa isan ihsa ihsan");
  if (!axes.ends_with('n')) return read_nonzeros(std::move(array), axes);

  const std::size_t shared_axes = transition.axes.ends_with(axes) ? axes.size() : 3;
  std::vector<std::uint64_t> paid;
  paid.reserve(transition.values.size());
  for (std::size_t i = 0; i < transition.indices.size(); i += transition.axes.size()) {
    paid.push_back(offset_of(&transition.indices[i], transition.shape, shared_axes));
  }
  std::ranges::sort(paid);
  Nonzeros rewards(axes, array.shape());
  array.for_each_nonzero([&](const Shape& index, double value) {
    if (std::ranges::binary_search(paid, offset_of(index, rewards.shape, shared_axes))) {
      rewards.add(index, value);
    }
  });
  return rewards;
}

}  // namespace

Mdp load_dense_model(const NpzReader& file) {
  NpyReader p = file.open("P");
  NpyReader r = file.open("R");
  check_no_mistaken_names(file);
  const Layout layout(file, p);
  const Nonzeros transition = read_nonzeros(std::move(p), layout.axes());
  const Nonzeros reward = read_rewards(std::move(r), layout, transition);
  MdpArrays arrays{.transition = transition.view(), .reward = reward.view()};

  const auto read_by_state = [&](std::string_view name) -> std::optional<Nonzeros> {
    if (!file.has(name)) return std::nullopt;
    NpyReader array = file.open(name);
    std::string axes = layout.axes_of(array, "s is");
    return read_nonzeros(std::move(array), std::move(axes));
  };
  const std::optional<Nonzeros> start = read_by_state("start");
  const std::optional<Nonzeros> terminal = read_by_state("terminal");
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
