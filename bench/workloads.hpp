#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <rollcast/context.hpp>

namespace rollcast::bench {

/// What one timed run did.
struct Done {
  std::uint64_t items = 0;
  double check = 0;  ///< A result that a peer doing the same work must agree with.
  std::uint64_t bytes = 0;
};

/// The timed part. It returns once its results are ready.
using Run = std::function<Done()>;

struct Workload {
  std::string name;
  /// Builds the tables and allocates the outputs, which is not timed. `scale` multiplies the batch.
  std::function<Run(const Context& context, std::uint64_t scale)> prepare;
};

[[nodiscard]] std::vector<Workload> workloads();

/// A device-to-device copy, the limit of recording. Its bytes count reads and writes.
[[nodiscard]] Run prepare_device_copy(const Context& context, std::uint64_t scale);

}  // namespace rollcast::bench
