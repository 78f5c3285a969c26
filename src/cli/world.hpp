#pragma once

#include <rollcast/ranks.hpp>

namespace rollcast::cli {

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
