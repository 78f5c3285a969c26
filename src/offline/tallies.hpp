#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <rollcast/mdp.hpp>

#include "offline/sample.hpp"

namespace rollcast::offline {

/// The transitions of some episodes, sorted once for several fits. Episode i is in fold i % kFolds.
class Tallies {
 public:
  static constexpr std::uint32_t kFolds = 10;
  static constexpr std::uint32_t kNoFold = kFolds;

  /// An action that was taken `visits` times. Each outcome has its frequency and its mean reward.
  struct Row {
    std::uint32_t state;
    std::uint32_t action;
    double visits;
    std::span<const Outcome> outcomes;
  };

  explicit Tallies(std::span<const Episode> episodes);

  /// In order of state and action.
  void for_each_row(std::uint32_t without_fold, const std::function<void(const Row&)>& visit) const;

  /// Those in which some action was taken, in order.
  [[nodiscard]] std::vector<std::uint32_t> states() const;

 private:
  struct Entry {
    std::uint32_t state;
    std::uint32_t action;
    std::uint32_t next;  ///< With core::kTerminalBit.
    std::uint32_t fold;
    double reward;
  };

  std::vector<Entry> entries_;
};

}  // namespace rollcast::offline
