#pragma once

#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace rollcast::bench {

/// Google Benchmark's console output, followed by a table of speeds and their ratios: to the
/// reference, and in a sweep to the case before.
class SummaryReporter : public benchmark::ConsoleReporter {
 public:
  SummaryReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override;
  void Finalize() override;

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  std::vector<std::string> workloads_;  ///< In the order in which they ran.
  std::map<std::string, double> best_speed_;
  bool failed_ = false;
};

}  // namespace rollcast::bench
