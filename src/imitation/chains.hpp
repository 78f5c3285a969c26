#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::imitation {

/// Turns policies into models with one action, which have the same values and occupancies.
/// A learner guesses uniformly in most states, and here that costs one row and not one for each
/// action, since the guesses are added up once for all learners.
class Chains {
 public:
  /// Whether that saves work, and needs no more memory than the model has.
  [[nodiscard]] static bool pay_off(const Mdp& mdp, bool per_step);

  explicit Chains(Mdp mdp);

  [[nodiscard]] Mdp of(const Policy& policy) const;

 private:
  Mdp mdp_;
  std::uint32_t steps_;
  std::vector<std::vector<Outcome>> guesses_;  ///< [instance][step][state]
};

}  // namespace rollcast::imitation
