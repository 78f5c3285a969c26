#include <vector>

#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "io/curves.hpp"

namespace rollcast {
namespace {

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
  if (io::holds_arrays(path)) {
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
  std::vector<io::Curve> curves;
  for (const auto& [name, result] : results) {
    io::Curve& curve = curves.emplace_back(io::Curve{name});
    for (const CurvePoint& point : result.curve) {
      curve.rows.emplace_back(io::CurveRow{point.round})
          .add("pseudo_regret", point.pseudo_regret, result.quantiles)
          .add("realised_regret", point.realised_regret, result.quantiles)
          .add("mean_reward", point.mean_reward)
          .add("best_arm_rate", point.best_arm_rate);
    }
  }
  io::write_curves(path, "round", curves, [&](ArrayWriter& file) {
    for (const auto& [name, result] : results) {
      const std::size_t runs = result.reward.size();
      file.append("run_pseudo_regret", result.pseudo_regret, {runs});
      file.append("run_realised_regret", result.realised_regret, {runs});
      file.append("run_reward", result.reward, {runs});
      file.append("pulls", result.pulls, {runs, result.pulls.size() / runs});
    }
  });
}

void save_history(const std::filesystem::path& path, const Bandit& bandit,
                  const BanditHistory& history) {
  if (history.arm.on_host()) return save_host_history(path, bandit.arm_names, history);
  save_host_history(path, bandit.arm_names, history.to_host());
}

}  // namespace rollcast
