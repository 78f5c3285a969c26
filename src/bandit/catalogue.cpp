// The bandits and the agents that have names.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/agent.hpp>
#include <rollcast/bandit.hpp>

#include "files/cells.hpp"
#include "files/npy_reader.hpp"
#include "files/text.hpp"
#include "naming/named.hpp"
#include "naming/parameters.hpp"

namespace rollcast {
namespace {

using naming::Named;
using naming::Parameters;

struct Numbers {
  std::vector<double> values;
  io::Shape shape;  ///< One axis, for a list in the text.
};

/// Numbers between slashes, or those of a .npy file.
Numbers numbers(const Parameters& given, std::string_view key) {
  const std::string_view text = given.text(key).value_or("");
  Numbers read;
  if (io::lower_case(text).ends_with(".npy")) {
    io::NpyReader array{std::filesystem::path(text)};
    read = {array.all(), array.shape()};
  } else {
    const std::vector<std::string_view> items = io::split(text, '/');
    if (!text.empty() && std::ranges::count(text, '/') >= std::ssize(items)) {
      throw InvalidArgument(
          fmt::format("{} has an empty entry; expected a number at each side of a slash", key));
    }
    for (const std::string_view item : items) {
      const auto number = io::parse_number(item);
      if (!number) {
        throw InvalidArgument(fmt::format(
            "{} has {}; expected numbers between slashes, or a .npy file", key, io::quote(item)));
      }
      read.values.push_back(number->value);
    }
    read.shape = {read.values.size()};
  }
  if (read.values.empty() && !text.empty())
    throw InvalidArgument(fmt::format("{} has no numbers", key));
  return read;
}

std::vector<double> list(const Parameters& given, std::string_view key) {
  Numbers read = numbers(given, key);
  if (read.shape.size() == 1) return std::move(read.values);
  throw InvalidArgument(
      fmt::format("{} has the shape {}; expected one axis", key, io::to_string(read.shape)));
}

std::vector<std::uint32_t> indices(const Parameters& given, std::string_view key) {
  std::vector<std::uint32_t> whole_numbers;
  for (const double value : list(given, key)) {
    const bool whole = value >= 0 && value <= ~0U && value == std::floor(value);
    if (!whole)
      throw InvalidArgument(fmt::format("{} has {}; expected whole numbers from 0", key, value));
    whole_numbers.push_back(static_cast<std::uint32_t>(value));
  }
  return whole_numbers;
}

struct Axis {
  const char* key;
  std::uint32_t* size;
  bool implied = false;  ///< By another parameter.
};

/// Sets each size from its parameter, or else from the shape of `table`, which must agree. A flat
/// list stands for a table whose later sizes are parameters.
void fit_sizes(const Parameters& given, std::string_view name, const Numbers& table,
               std::span<const Axis> axes) {
  for (const Axis& axis : axes) {
    const auto size = given.whole(axis.key);
    if (size == 0U) throw InvalidArgument(fmt::format("{} is 0; expected at least 1", axis.key));
    *axis.size = size.value_or(*axis.size);
  }
  if (table.values.empty()) return;
  io::Shape shape = table.shape;
  const auto is_given = [&](const Axis& axis) { return axis.implied || given.text(axis.key); };
  if (shape.size() == 1 && std::ranges::all_of(axes.subspan(1), is_given)) {
    std::uint64_t row = 1;
    for (const Axis& axis : axes.subspan(1)) row *= shape.emplace_back(*axis.size);
    if (shape[0] % row != 0) {
      throw InvalidArgument(
          fmt::format("{} has {} numbers; expected a multiple of {}", name, shape[0], row));
    }
    shape[0] /= row;
  }
  if (shape.size() != axes.size()) {
    std::vector<std::string_view> keys(axes.size());
    std::ranges::transform(axes, keys.begin(), &Axis::key);
    throw InvalidArgument(
        fmt::format("{} has the shape {}; expected ({}), or a list and all sizes but the first",
                    name, io::to_string(shape), fmt::join(keys, ", ")));
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (shape[i] > ~0U || (is_given(axes[i]) && shape[i] != *axes[i].size)) {
      throw InvalidArgument(
          fmt::format("{} is {}, and {} has {}", axes[i].key, *axes[i].size, name, shape[i]));
    }
    *axes[i].size = static_cast<std::uint32_t>(shape[i]);
  }
}

Bandit open_table(const Parameters& given, Bandit bandit) {
  Numbers means = numbers(given, "means");
  const std::array axes{Axis{"contexts", &bandit.contexts}, Axis{"arms", &bandit.arms}};
  fit_sizes(given, "means", means, std::span(axes).subspan(bandit.contexts == 1 ? 1 : 0));
  bandit.means = std::move(means.values);
  if (const auto deviation = given.number("deviation")) bandit.deviation = deviation;
  bandit.sequence = indices(given, "sequence");
  return bandit;
}

Bandit open_linear(const Parameters& given, Bandit bandit) {
  bandit.theta = list(given, "theta");
  if (!bandit.theta.empty()) bandit.dimension = static_cast<std::uint32_t>(bandit.theta.size());
  Numbers features = numbers(given, "features");
  const std::array axes{Axis{"contexts", &bandit.contexts}, Axis{"arms", &bandit.arms},
                        Axis{"dim", &bandit.dimension, !bandit.theta.empty()}};
  fit_sizes(given, "features", features, std::span(axes).subspan(bandit.contexts == 1 ? 1 : 0));
  bandit.features = std::move(features.values);
  bandit.deviation = given.number("deviation").value_or(bandit.deviation.value_or(0));
  bandit.sequence = indices(given, "sequence");
  return bandit;
}

Bandit open_classification(const Parameters& given) {
  const auto file = given.text("file");
  if (!file) throw InvalidArgument("expected file=PATH, a CSV with a column of labels");
  const auto ignored = io::split(given.text("ignore").value_or(""), '/');
  Bandit bandit = load_classification(*file, given.text("label").value_or("label"),
                                      {ignored.begin(), ignored.end()});
  if (given.text("sequence") == "rows") {
    for (std::uint32_t row = 0; row < bandit.contexts; ++row) bandit.sequence.push_back(row);
  } else {
    bandit.sequence = indices(given, "sequence");
  }
  return bandit;
}

constexpr std::array<Named<Bandit>, 6> kBandits{{
    {"bernoulli", "arms=10, means=0.9/0.6", "Arms that pay 0 or 1",
     [](const Parameters& given) { return open_table(given, {}); }},
    {"gaussian", "arms=10, means=1/0, deviation=1", "Arms with Gaussian noise",
     [](const Parameters& given) { return open_table(given, {.deviation = 1}); }},
    {"contextual", "contexts=10, arms=10, means=LIST, deviation=X, sequence=LIST",
     "A table of means, by context and arm",
     [](const Parameters& given) { return open_table(given, {.contexts = 10}); }},
    {"linear", "arms=10, dim=8, deviation=0.1, theta=LIST, features=LIST",
     "Means that are linear in each arm's features",
     [](const Parameters& given) {
       return open_linear(given, Bandit::with_fixed_features(10, 8));
     }},
    {"linear-contextual",
     "arms=10, dim=8, deviation=0.1, theta=LIST, features=LIST, contexts=N, sequence=LIST",
     "The same with new features in every round",
     [](const Parameters& given) { return open_linear(given, Bandit::with_new_features(10, 8)); }},
    {"classification", "file=PATH, label=label, ignore=COLUMN/COLUMN, sequence=rows|LIST",
     "The rows of a labelled CSV: the right class pays 1", open_classification},
}};

constexpr std::array<Named<Agent>, 10> kAgents{{
    {"uniform", "", "Any arm", [](const Parameters&) -> Agent { return agents::Uniform{}; }},
    {"fixed", "arm=LIST", "One arm, or one for each context",
     [](const Parameters& given) -> Agent {
       return given.text("arm") ? agents::Fixed{indices(given, "arm")} : agents::Fixed{};
     }},
    {"greedy", "initial=0", "The best mean so far",
     [](const Parameters& given) -> Agent {
       return agents::EpsilonGreedy{0, given.number("initial").value_or(0)};
     }},
    {"epsilon-greedy", "epsilon=0.1, initial=0", "The same, or by chance any arm",
     [](const Parameters& given) -> Agent {
       return agents::EpsilonGreedy{
           given.number("epsilon").value_or(agents::EpsilonGreedy{}.epsilon),
           given.number("initial").value_or(0)};
     }},
    {"ucb1", "c=X", "The best upper confidence bound",
     [](const Parameters& given) -> Agent { return agents::Ucb1{given.number("c")}; }},
    {"kl-ucb", "", "The same, from the divergence of the rewards",
     [](const Parameters&) -> Agent { return agents::KlUcb{}; }},
    {"thompson", "", "The best draw from each arm's posterior",
     [](const Parameters&) -> Agent { return agents::Thompson{}; }},
    {"exp3", "eta=X, gamma=0", "Exponential weights, for adversaries",
     [](const Parameters& given) -> Agent {
       return agents::Exp3{given.number("eta"), given.number("gamma").value_or(0)};
     }},
    {"linucb", "alpha=X, ridge=X", "The best upper bound of a ridge regression",
     [](const Parameters& given) -> Agent {
       return agents::LinUcb{given.number("alpha"), given.number("ridge")};
     }},
    {"linear-thompson", "scale=X, ridge=X", "The best under a draw from its posterior",
     [](const Parameters& given) -> Agent {
       return agents::LinearThompson{given.number("scale"), given.number("ridge")};
     }},
}};

}  // namespace

Bandit open_bandit(std::string_view spec) {
  Bandit bandit = naming::open_one_of(kBandits, "bandit", spec);
  bandit.check();
  return bandit;
}

Agent open_agent(std::string_view spec) { return naming::open_one_of(kAgents, "agent", spec); }

std::vector<BuiltIn> built_in_bandits() { return naming::list_of(kBandits); }
std::vector<BuiltIn> built_in_agents() { return naming::list_of(kAgents); }

}  // namespace rollcast
