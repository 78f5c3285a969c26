#pragma once

#include <cstdint>
#include <span>

#include <rollcast/buffer.hpp>
#include <rollcast/data_set.hpp>
#include <rollcast/simulate.hpp>

#include "imitation/arena.hpp"
#include "imitation/cells.hpp"
#include "imitation/oracle.hpp"
#include "imitation/tutor.hpp"

namespace rollcast::imitation {

struct Collected {
  DataSet data;  ///< Tidy.
  Statistics statistics;
};

/// Plays the rounds of DAgger, and gathers where they went. Counting runs inside the rollout.
class Collector {
 public:
  struct Settings {
    bool per_step;
    bool keeps_trajectories;
  };

  Collector(const Context& context, const Mdp& mdp, const Plan& plan, Oracle& oracle,
            Settings settings);

  [[nodiscard]] Collected collect(std::span<const Policy> policies, std::uint32_t round,
                                  double beta);

 private:
  void play(const Heat& heat, detail::LessonView lessons, std::uint32_t round, DataSet& data);
  void read_counts(const Heat& heat, std::uint32_t labels, DataSet& data) const;

  Context context_;
  Mdp mdp_;
  Oracle* oracle_;
  Settings settings_;
  Cells cells_;
  Arena arena_;
  Tutor tutor_;
  Buffer<std::uint64_t> counts_;
};

}  // namespace rollcast::imitation
