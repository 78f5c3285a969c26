#include "imitation/oracle.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "imitation/labels.hpp"

namespace rollcast::imitation {

Oracle::Oracle(Mdp mdp, Expert expert, std::optional<std::uint64_t> max_queries, Ranks ranks)
    : mdp_(std::move(mdp)),
      expert_(std::move(expert)),
      cells_(mdp_, expert_.per_step()),
      max_queries_(max_queries.value_or(std::numeric_limits<std::uint64_t>::max())),
      ranks_(std::move(ranks)) {
  restore({.known = std::vector(expert_.deterministic_in(mdp_) ? cells_.size() : 0, kUnlabelled)});
}

void Oracle::restore(Asked asked) {
  asked_ = std::move(asked);
  if (ranks_.size() > 1) pooled_ = asked_;
}

void Oracle::pool() {
  struct Answer {
    std::uint32_t cell, label;
  };
  if (!pooled_) return;
  Asked all = *pooled_;
  const Asked own = std::exchange(asked_, all);
  std::vector<Answer> fresh;
  for (std::uint32_t cell = 0; cell < own.known.size(); ++cell) {
    if (own.known[cell] != all.known[cell]) fresh.push_back({cell, own.known[cell]});
  }
  const std::uint64_t others = own.queries - all.queries - fresh.size();
  for (const std::uint64_t count : ranks_.gather_one(others)) all.queries += count;
  for (const auto [cell, label] : ranks_.gather(fresh) | std::views::join) {
    if (std::exchange(all.known[cell], label) == kUnlabelled) ++all.queries;
  }
  check_cap(all.queries - asked_.queries);
  restore(std::move(all));
}

void Oracle::check_fits(const Asked& asked) const {
  model::check_range("the number of saved answers", asked.known.size(), asked_.known.size(),
                     asked_.known.size());
  for (std::uint32_t cell = 0; cell < asked.known.size(); ++cell) {
    if (asked.known[cell] == kUnlabelled) continue;
    check_label(mdp_, asked.known[cell], cells_.state(cell), cells_.at(cell), expert_.per_step());
  }
}

void Oracle::charge(std::uint64_t queries) {
  check_cap(queries);
  asked_.queries += queries;
}

void Oracle::check_cap(std::uint64_t queries) const {
  const std::uint64_t left = max_queries_ - std::min(asked_.queries, max_queries_);
  if (queries > left) {
    throw OutOfQueries(
        fmt::format("the expert would be asked {} more times, and {} of the {} queries are left",
                    queries, left, max_queries_));
  }
}

std::vector<std::uint32_t> Oracle::ask(std::span<const std::uint32_t> cells) {
  if (cells.empty()) return {};
  check_cap(cells.size());
  std::vector<std::uint32_t> labels = answer(cells);
  if (labels.size() != cells.size()) {
    throw InvalidArgument(
        fmt::format("the expert gave {} labels; expected one for each of {} questions",
                    labels.size(), cells.size()));
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    check_label(mdp_, labels[i], cells_.state(cells[i]), cells_.at(cells[i]), expert_.per_step());
  }
  charge(cells.size());
  for (std::size_t i = 0; deterministic() && i < cells.size(); ++i)
    asked_.known[cells[i]] = labels[i];
  return labels;
}

std::vector<std::uint32_t> Oracle::answer(std::span<const std::uint32_t> cells) const {
  if (const std::optional<Policy>& table = expert_.table()) {
    if (!deterministic()) {
      throw InvalidArgument(
          "a stochastic table labels only as it is collected; expected no kUnlabelled");
    }
    std::vector<std::uint32_t> labels(cells.size());
    std::ranges::transform(
        cells, labels.begin(), [this, rules = table->view()](std::uint32_t cell) {
          return rules.rule(cells_.at(cell).instance, cells_.at(cell).step, cells_.state(cell));
        });
    return labels;
  }
  std::vector<Question> questions(cells.size());
  std::ranges::transform(cells, questions.begin(), [&](std::uint32_t cell) {
    const At at = cells_.at(cell);
    return Question{cells_.state(cell), at.instance,
                    expert_.per_step() ? std::optional(at.step) : std::nullopt};
  });
  return expert_.function()(questions);
}

void Oracle::label(DataSet& data) {
  if (deterministic()) {
    label_each_place(data);
  } else {
    label_each_visit(data);
  }
  combine(data.counts);
}

void Oracle::label_each_place(DataSet& data) {
  std::vector<std::uint32_t> unknown;
  for (const LabelCount& entry : data.counts) {
    const std::uint32_t cell = cells_.of(entry);
    if (entry.label == kUnlabelled && asked_.known[cell] == kUnlabelled) unknown.push_back(cell);
  }
  std::ranges::sort(unknown);
  unknown.erase(std::ranges::unique(unknown).begin(), unknown.end());
  ask(unknown);

  const auto fill = [&](auto& entry) {
    if (entry.label == kUnlabelled) entry.label = asked_.known[cells_.of(entry)];
  };
  std::ranges::for_each(data.counts, fill);
  std::ranges::for_each(data.trajectories, fill);
}

void Oracle::label_each_visit(DataSet& data) {
  if (!std::ranges::contains(data.counts, kUnlabelled, &LabelCount::label)) return;
  Context::reference().require_memory(static_cast<double>(data.labels()) * (sizeof(Question) + 8),
                                      "a question for every visit");
  std::vector<std::uint32_t> visits;
  for (const LabelCount& entry : data.counts) {
    if (entry.label == kUnlabelled) visits.insert(visits.end(), entry.count, cells_.of(entry));
  }
  std::vector<std::uint32_t> labels = ask(visits);

  // The visits to a place take its answers in turn.
  const Cells places(mdp_, data.per_step);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::span<std::uint32_t>> answers;
  std::vector<LabelCount> counts;
  std::span<std::uint32_t> left = labels;
  for (LabelCount entry : data.counts) {
    if (entry.label != kUnlabelled) {
      counts.push_back(entry);
      continue;
    }
    const std::span<std::uint32_t> own = left.first(entry.count);
    left = left.subspan(entry.count);
    if (!data.trajectories.empty()) answers[{entry.repeat, places.of(entry)}] = own;
    std::map<std::uint32_t, std::uint64_t> tally;
    for (const std::uint32_t label : own) ++tally[label];
    for (const auto& [label, count] : tally) {
      counts.push_back({entry.repeat, entry.instance, entry.step, entry.state, label, count});
    }
  }
  for (Demonstration& entry : data.trajectories) {
    std::span<std::uint32_t>& own = answers[{entry.repeat, places.of(entry)}];
    if (entry.label != kUnlabelled || own.empty()) continue;
    entry.label = own.front();
    own = own.subspan(1);
  }
  data.counts = std::move(counts);
}

}  // namespace rollcast::imitation
