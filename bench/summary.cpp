#include "summary.hpp"

#include <algorithm>
#include <ostream>

#include <fmt/core.h>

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
    if (std::ranges::count(workloads_, workload) == 0) workloads_.push_back(workload);
    best_speed_[name] = std::max(best_speed_[name], speed->second.value);
  }
}

void SummaryReporter::Finalize() {
  std::ostream& out = GetOutputStream();
  out << fmt::format("\n{:<16}{:<12}{:>18}{:>14}\n", "workload", "back end", "million items/s",
                     "x reference");
  for (const std::string& workload : workloads_) {
    const auto reference = best_speed_.find(workload + "/reference");
    for (const char* backend : {"reference", "cpu", "cuda"}) {
      const auto speed = best_speed_.find(workload + "/" + backend);
      if (speed == best_speed_.end()) continue;
      const std::string ratio = reference == best_speed_.end()
                                    ? "-"
                                    : fmt::format("{:.1f}", speed->second / reference->second);
      const double millions = speed->second / 1e6;
      out << fmt::format("{:<16}{:<12}{:>18.{}f}{:>14}\n", workload, backend, millions,
                         millions < 10 ? 3 : 0, ratio);
    }
  }
}

}  // namespace rollcast::bench
