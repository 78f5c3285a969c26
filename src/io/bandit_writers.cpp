#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <rollcast/io.hpp>

#include "io/format.hpp"

namespace rollcast {
namespace {

bool is_npz(const std::filesystem::path& path) {
  return io::format_of(path, {io::Format::kCsv, io::Format::kTsv, io::Format::kNpz}) ==
         io::Format::kNpz;
}

/// The columns of a curve, after its round.
std::vector<std::pair<std::string, double>> figures_of(const CurvePoint& point,
                                                       std::span<const double> levels) {
  std::vector<std::pair<std::string, double>> figures;
  for (const auto& [name, summary] : {std::pair("pseudo_regret", point.pseudo_regret),
                                      {"realised_regret", point.realised_regret}}) {
    figures.emplace_back(name, summary.mean);
    figures.emplace_back(fmt::format("{}_standard_error", name), summary.standard_error);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      figures.emplace_back(fmt::format("{}_q{:g}", name, 100 * levels[i]), summary.quantiles[i]);
    }
  }
  figures.emplace_back("mean_reward", point.mean_reward);
  figures.emplace_back("best_arm_rate", point.best_arm_rate);
  return figures;
}

void save_curves_npz(const std::filesystem::path& path, std::span<const NamedResult> results) {
  ArrayWriter file(path);
  std::vector<std::string> names;
  for (const auto& [name, result] : results) {
    names.push_back(name);
    std::vector<std::uint32_t> rounds;
    std::map<std::string, std::vector<double>> columns;
    for (const CurvePoint& point : result.curve) {
      rounds.push_back(point.round);
      for (const auto& [column, figure] : figures_of(point, result.quantiles))
        columns[column].push_back(figure);
    }
    file.append("round", rounds, {rounds.size()});
    for (const auto& [column, figures] : columns) file.append(column, figures, {rounds.size()});
    const std::size_t runs = result.reward.size();
    file.append("run_pseudo_regret", result.pseudo_regret, {runs});
    file.append("run_realised_regret", result.realised_regret, {runs});
    file.append("run_reward", result.reward, {runs});
    file.append("pulls", result.pulls, {runs, result.pulls.size() / runs});
  }
  file.add_names("agent", Names(std::move(names)));
  file.commit();
}

/// Calls `visit(name, array)` for each that the history has.
template <class Visit>
void for_each_array(const BanditHistory& history, const Visit& visit) {
  const auto if_kept = [&](std::string_view name, const auto& buffer) {
    if (buffer.size() > 0) visit(name, buffer.span());
  };
  if_kept("context", history.context);
  if_kept("arm", history.arm);
  if_kept("reward", history.reward);
  if_kept("propensity", history.propensity);
  if_kept("best_arm", history.best_arm);
  if_kept("pseudo_regret", history.pseudo_regret);
}

void save_host_history(const std::filesystem::path& path, const Names& arms,
                       const BanditHistory& history) {
  if (is_npz(path)) {
    ArrayWriter file(path);
    for_each_array(history, [&](std::string_view name, auto array) {
      file.append(name, array, {history.runs});
    });
    file.add_scalar("first_run", history.first_run);
    file.add_names("arm_names", arms);
    return file.commit();
  }
  TableWriter table(path);
  table.cell("run").cell("round");
  for_each_array(history, [&](std::string_view name, auto /*array*/) { table.cell(name); });
  table.end_row();
  for (std::uint64_t run = 0; run < history.runs; ++run) {
    for (std::uint32_t round = 0; round < history.rounds; ++round) {
      table.cell(history.first_run + run).cell(round);
      for_each_array(history, [&](std::string_view name, auto array) {
        const auto entry = array[round * history.runs + run];
        if (arms.empty() || !name.ends_with("arm")) {
          table.cell(entry);
        } else {
          table.cell(arms[static_cast<std::uint32_t>(entry)]);
        }
      });
      table.end_row();
    }
  }
  table.commit();
}

}  // namespace

void save_curves(const std::filesystem::path& path, std::span<const NamedResult> results) {
  if (is_npz(path)) return save_curves_npz(path, results);
  TableWriter table(path);
  table.cell("agent").cell("round");
  if (!results.empty()) {
    const PlayResult& first = results.front().result;
    for (const auto& figure : figures_of(first.curve.at(0), first.quantiles))
      table.cell(figure.first);
  }
  table.end_row();
  for (const auto& [name, result] : results) {
    for (const CurvePoint& point : result.curve) {
      table.cell(name).cell(point.round);
      for (const auto& figure : figures_of(point, result.quantiles)) table.cell(figure.second);
      table.end_row();
    }
  }
  table.commit();
}

void save_history(const std::filesystem::path& path, const Bandit& bandit,
                  const BanditHistory& history) {
  if (history.arm.on_host()) return save_host_history(path, bandit.arm_names, history);
  save_host_history(path, bandit.arm_names, history.to_host());
}

}  // namespace rollcast
