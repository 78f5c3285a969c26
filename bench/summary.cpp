#include "summary.hpp"

#include <algorithm>
#include <ostream>
#include <string_view>

#include <fmt/format.h>

namespace rollcast::bench {

void SummaryReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    if (run.run_type != Run::RT_Iteration) continue;
    const auto speed = run.counters.find("items_per_second");
    if (speed == run.counters.end()) {
      failed_ = true;
      continue;
    }
    const std::string& name = run.run_name.function_name;
    const std::string workload = name.substr(0, name.find('/'));
    if (!std::ranges::contains(workloads_, workload)) workloads_.push_back(workload);
    best_speed_[name] = std::max(best_speed_[name], speed->second.value);
  }
}

void SummaryReporter::Finalize() {
  std::ostream& out = GetOutputStream();
  out << fmt::format("\n{:<36}{:<10}{:>16}{:>13}{:>12}\n", "workload", "back end",
                     "million items/s", "x reference", "x neighbour");
  const auto axis_of = [](std::string_view name) { return name.substr(0, name.find('=')); };
  std::string before;
  for (const std::string& workload : workloads_) {
    for (const std::string backend : {"reference", "cpu", "cuda"}) {
      const auto speed = best_speed_.find(fmt::format("{}/{}", workload, backend));
      if (speed == best_speed_.end()) continue;
      const auto ratio_to = [&](std::string_view other, std::string_view its_backend) {
        const auto found = best_speed_.find(fmt::format("{}/{}", other, its_backend));
        return found == best_speed_.end() ? "-"
                                          : fmt::format("{:.2f}", speed->second / found->second);
      };
      const double millions = speed->second / 1e6;
      out << fmt::format("{:<36}{:<10}{:>16.{}f}{:>13}{:>12}\n", workload, backend, millions,
                         millions < 10 ? 3 : 0, ratio_to(workload, "reference"),
                         axis_of(before) == axis_of(workload) ? ratio_to(before, backend) : "-");
    }
    before = workload;
  }
}

}  // namespace rollcast::bench
