#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "solve/decision_graph.hpp"

namespace rollcast::exact {

/// The equations x = b + P x of a chain that is sure to end.
class LinearSystem {
 public:
  /// Values pass backward along the edges. Visits pass forward, which transposes P.
  enum class Direction : std::uint8_t { kBackward, kForward };

  explicit LinearSystem(const DecisionGraph& chain, Direction direction = Direction::kBackward);
  LinearSystem(const LinearSystem&) = delete;
  LinearSystem& operator=(const LinearSystem&) = delete;
  ~LinearSystem();

  /// An approximate x, which the caller refines and checks. It is 0 if no method finds one.
  [[nodiscard]] std::vector<double> solve(std::span<const double> b);

 private:
  struct Solvers;
  std::unique_ptr<Solvers> solvers_;
};

}  // namespace rollcast::exact
