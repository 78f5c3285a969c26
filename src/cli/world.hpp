#pragma once

#include <cstdlib>
#include <string_view>

#include <rollcast/ranks.hpp>

namespace rollcast::cli {

/// Whether Open MPI's mpirun, or Slurm's srun through PMIx, started this process with others.
inline bool launched_with_others() {
  const auto variable = [](const char* name) -> std::string_view {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  if (variable("ROLLCAST_MPI") == "0") return false;
  if (const auto size = variable("OMPI_COMM_WORLD_SIZE"); !size.empty()) return size != "1";
  return !variable("PMIX_RANK").empty() && variable("SLURM_STEP_NUM_TASKS") != "1";
}

/// The processes that a launcher such as mpirun started together, or else this one.
class World {
 public:
  World() = default;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Starts MPI only under a launcher, since that takes far longer than a small job.
  /// @throws InvalidArgument if there are several ranks, and this build has no MPI.
  void join();

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }

 private:
  Ranks ranks_;
};

}  // namespace rollcast::cli
