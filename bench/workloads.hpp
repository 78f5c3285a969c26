#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <rollcast/context.hpp>

#include "runs.hpp"

namespace rollcast::bench {

struct Workload {
  std::string name;
  /// Builds the tables and allocates the outputs, which is not timed.
  std::function<Run(const Context& context)> prepare;
};

/// `scale` multiplies each batch.
[[nodiscard]] std::vector<Workload> workloads(std::uint64_t scale);

/// Each is named AXIS=VALUE, and follows its neighbour on that axis.
[[nodiscard]] std::vector<Workload> sweep(std::uint64_t scale);

/// What a GPU can do at best: copy within its memory, and answer the host.
[[nodiscard]] std::vector<Workload> device_limits();

}  // namespace rollcast::bench
