#include "io/cassandra_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include <fmt/format.h>

#include <rollcast/mdp_builder.hpp>

#include "files/cells.hpp"
#include "files/text.hpp"
#include "io/row_checks.hpp"
#include "model/checks.hpp"
#include "model/validation.hpp"

namespace rollcast::io {
namespace {

constexpr std::uint32_t kAll = Entries::kAll;

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

CassandraFile::CassandraFile(const std::filesystem::path& path) : path_(&path) {
  parse_statements(path, [&](const Statement& statement) { read(statement); });
  if (transitions.size() == 0)
    place(0).refuse(
        "there is no \"T:\"; expected the transitions of a model in Cassandra's format");
  if (start.empty()) start_among({}, false);
  for (Entries* table : {&transitions, &sights, &rewards}) table->seal();
}

void CassandraFile::read(const Statement& statement) {
  const std::string& keyword = statement.keyword;
  if (keyword != "t" && keyword != "o" && keyword != "r") return read_setting(statement);
  if (!has_tables_) check_sizes(statement.line);
  has_tables_ = true;
  if (keyword == "t")
    return read_table(statement, transitions,
                      std::array<const Axis*, 3>{&actions, &states, &states});
  if (keyword == "o") {
    if (observations.count == 0)
      place(statement.line).refuse(R"(there is an "O:"; expected "observations:" before it)");
    return read_table(statement, sights,
                      std::array<const Axis*, 3>{&actions, &states, &observations});
  }
  const std::array<const Axis*, 4> axes{&actions, &states, &states, &observations};
  // An MDP's rewards are often written with a wildcard for the observation that it lacks.
  const bool four =
      observations.count > 0 || (statement.indices.size() == 4 && statement.indices[3].text == "*");
  read_table(statement, rewards, std::span(axes).first(four ? 4 : 3));
}

void CassandraFile::read_setting(const Statement& statement) {
  const std::string& keyword = statement.keyword;
  const Place here = place(statement.line);
  const bool is_start = keyword == "start" || keyword.starts_with("start ");
  if (!settings_.insert(is_start ? "start" : keyword).second)
    here.refuse(fmt::format("{} is given a second time", quote(keyword)));
  if (is_start) return read_start(statement);
  for (Axis* axis : {&states, &actions, &observations}) {
    if (keyword != std::string(axis->kind) + 's') continue;
    if (has_tables_)
      here.refuse(fmt::format("\"{}:\" comes after entries; expected it before them", keyword));
    return read_axis(statement, *axis);
  }
  if (keyword == "discount") {
    discount = number(only_value(statement), false);
    here.blame([&] { model::check_chance("the discount", discount); });
  } else if (keyword == "values") {
    const std::string word = lower_case(only_value(statement).text);
    costs = word == "cost" || word == "costs";
    if (!costs && word != "reward" && word != "rewards")
      here.refuse(fmt::format("values is {}; expected reward or cost", quote(word)));
  } else {
    here.refuse(
        fmt::format("{} comes before a colon; expected discount, values, states, actions, "
                    "observations, start, T, O or R",
                    quote(keyword)));
  }
}

void CassandraFile::read_axis(const Statement& statement, Axis& axis) const {
  const std::vector<Token>& values = statement.values;
  if (values.size() <= 1 && parse_number(only_value(statement).text)) {
    const double count = number(values[0], false);
    if (count < 1 || count > kMaxRows || count != std::floor(count)) {
      place(values[0].line)
          .refuse(fmt::format("the number of {}s is {}; expected 1 to {}", axis.kind,
                              values[0].text, kMaxRows));
    }
    axis.count = static_cast<std::uint32_t>(count);
    return;
  }
  std::vector<std::string> names;
  for (const Token& name : values) {
    if (name.text == "*" || axis.labels.add(name.text) != names.size()) {
      place(name.line).refuse(fmt::format("{} cannot name a {}; expected names that all differ",
                                          quote(name.text), axis.kind));
    }
    names.emplace_back(name.text);
  }
  axis.count = axis.labels.size();
  axis.names = Names(std::move(names));
}

void CassandraFile::check_sizes(std::uint64_t line) const {
  constexpr double kBytesPerRow = 96;
  for (const Axis* axis : {&states, &actions}) {
    if (axis->count == 0)
      place(line).refuse(
          fmt::format("the {0}s are not known yet; expected \"{0}s:\" before this", axis->kind));
  }
  place(line).blame([&] {
    model::check_sizes({.shape = {.states = states.count,
                                  .actions = actions.count,
                                  .observations = observations.count}});
  });
  place(line).require_memory(kBytesPerRow * states.count * actions.count, "the model");
}

void CassandraFile::read_start(const Statement& statement) {
  const std::vector<Token>& values = statement.values;
  const Place here = place(statement.line);
  if (states.count == 0)
    here.refuse(R"(the states are not known yet; expected "states:" before this)");
  here.require_memory(2.0 * sizeof(detail::Share) * states.count, "the start");
  if (statement.keyword != "start")
    return start_among(statement, statement.keyword == "start include");
  if (values.size() == 1) {
    const std::string_view text = values[0].text;
    const bool is_name = states.labels.find(text).has_value();
    if (!is_name && lower_case(text) == "uniform") return start_among({}, false);
    // With one state, "1" can only be its probability.
    if (is_name || !parse_number(text) || (is_digits(text) && (states.count > 1 || text == "0")))
      return start_among(statement, true);
  }
  if (values.size() != states.count) {
    here.refuse(fmt::format(
        "the start has {} values; expected one state, {} probabilities, or \"start include:\"",
        values.size(), states.count));
  }
  double sum = 0;
  for (std::uint32_t state = 0; state < states.count; ++state) {
    const double probability = number(values[state], true);
    if (probability > 0) start.push_back({state, probability});
    sum += probability;
  }
  check_sum(sum, here, [] { return "the start"; });
  for (detail::Share& share : start) share.probability /= sum;
}

void CassandraFile::start_among(const Statement& statement, bool listed) {
  std::vector<bool> named(states.count);
  for (const Token& token : statement.values) {
    const std::uint32_t state = index(token, states);
    if (state == kAll)
      place(token.line).refuse(R"(the start has a wildcard; expected states, or "start: uniform")");
    named[state] = true;
  }
  const auto count = static_cast<double>(std::count(named.begin(), named.end(), listed));
  if (count == 0) place(statement.line).refuse("no state is left to start in");
  for (std::uint32_t state = 0; state < states.count; ++state) {
    if (named[state] == listed) start.push_back({state, 1 / count});
  }
}

void CassandraFile::read_table(const Statement& statement, Entries& table,
                               std::span<const Axis* const> axes) {
  const std::size_t given = statement.indices.size();
  const Place here = place(statement.line);
  if (given > axes.size() || given + 2 < axes.size()) {
    here.refuse(fmt::format("this entry has {} indices; expected {} to {}", given, axes.size() - 2,
                            axes.size()));
  }
  Entries::Key key{kAll, kAll, kAll, kAll};
  for (std::size_t i = 0; i < given; ++i) key[i] = index(statement.indices[i], *axes[i]);
  const bool is_probability = &table != &rewards;
  if (is_probability && given < axes.size() && read_keyword(statement, table, key, axes)) return;

  const std::uint64_t columns = given < axes.size() ? axes.back()->count : 1;
  const std::uint64_t rows = given + 2 == axes.size() ? axes[given]->count : 1;
  if (statement.values.size() != rows * columns) {
    here.refuse(fmt::format(
        "this entry has {} value{}; expected {}", statement.values.size(),
        statement.values.size() == 1 ? "" : "s",
        rows > 1 ? fmt::format("{} rows of {}", rows, columns) : std::to_string(columns)));
  }
  if (given == axes.size())
    return table.add(key, number(statement.values[0], is_probability), statement.line);
  // One entry of 0 stands for all the zeros of a matrix.
  table.add(key, 0, statement.line);
  for (std::size_t i = 0; i < statement.values.size(); ++i) {
    if (given + 2 == axes.size()) key[given] = static_cast<std::uint32_t>(i / columns);
    key[axes.size() - 1] = static_cast<std::uint32_t>(i % columns);
    const double value = number(statement.values[i], is_probability);
    if (value != 0) table.add(key, value, statement.values[i].line);
  }
}

bool CassandraFile::read_keyword(const Statement& statement, Entries& table,
                                 const Entries::Key& key, std::span<const Axis* const> axes) const {
  if (statement.values.size() != 1) return false;
  const std::string word = lower_case(statement.values[0].text);
  if (word == "uniform") {
    table.add(key, 1.0 / axes[2]->count, statement.line);
  } else if (word == "identity" && axes[1]->count == axes[2]->count) {
    table.add(key, 0, statement.line, Entries::Kind::kIdentity);
  } else if (word == "reset" && axes[2] == &states) {
    table.add(key, 0, statement.line, Entries::Kind::kReset);
  } else if (word == "identity" || word == "reset") {
    place(statement.line)
        .refuse(fmt::format("{} is about states; expected uniform or {} numbers a row", word,
                            axes[2]->count));
  } else {
    return false;
  }
  return true;
}

const Token& CassandraFile::only_value(const Statement& statement) const {
  if (statement.values.size() == 1) return statement.values[0];
  place(statement.line)
      .refuse(fmt::format("\"{}:\" has {} values; expected 1", statement.keyword,
                          statement.values.size()));
}

std::uint32_t CassandraFile::index(const Token& token, const Axis& axis) const {
  if (token.text == "*") return kAll;
  if (const auto named = axis.labels.find(token.text)) return *named;
  const auto number = is_digits(token.text) ? parse_integer(token.text) : std::nullopt;
  if (number && *number < axis.count) return static_cast<std::uint32_t>(*number);
  place(token.line)
      .refuse(fmt::format("there is no {} {}; expected {}0 to {}", axis.kind, quote(token.text),
                          axis.names.empty() ? "" : "one that is declared, or ", axis.count - 1));
}

double CassandraFile::number(const Token& token, bool is_probability) const {
  // The format has no decimal comma, and a comma between numbers must not pass for one.
  const auto read = token.text.contains(',') ? std::nullopt : parse_number(token.text);
  const double most = is_probability ? 1 + model::kSumTolerance : std::numeric_limits<float>::max();
  if (read && read->value <= most && read->value >= (is_probability ? 0 : -most))
    return read->value;
  place(token.line)
      .refuse(fmt::format(
          "{} is not {}", quote(token.text),
          is_probability ? "a probability from 0 to 1" : "a number within float32's range"));
}

}  // namespace rollcast::io
