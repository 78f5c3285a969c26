#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/solve.hpp>

#include "offline/sample.hpp"
#include "offline/tallies.hpp"

namespace rollcast::offline {

/// The target policy's values in a model that is fitted to all folds but one.
///
/// The model has only the logged states, and one more that stands for all others and ends at once.
/// It has one more action too, the guess: it does what the state's logged actions do together, and
/// stands for any that was not logged there.
class FittedValues {
 public:
  /// `numbers` is [state], its number in that model.
  FittedValues(const Context& context, const Sample& sample, const Tallies& tallies,
               std::span<const std::uint32_t> numbers, std::uint32_t without_fold);

  [[nodiscard]] double at_start() const { return values_.value; }
  /// 0 from the horizon on.
  [[nodiscard]] double v(std::uint32_t step, std::uint32_t state) const;
  [[nodiscard]] double q(std::uint32_t step, std::uint32_t state, std::uint32_t action) const;

  /// How often an episode meets the guess, or a horizon that the log made up.
  [[nodiscard]] double guesses(const Context& context) const;

 private:
  [[nodiscard]] Mdp fit_model(const Tallies& tallies, std::uint32_t without_fold) const;
  [[nodiscard]] Policy translate_target() const;
  [[nodiscard]] double value(std::uint32_t step, std::uint32_t number) const;

  const Sample* sample_;
  std::span<const std::uint32_t> numbers_;
  std::uint32_t others_;
  std::uint32_t guess_;
  Mdp mdp_;
  core::ModelView model_;
  Policy policy_;
  Values values_;
};

/// [state], for FittedValues.
[[nodiscard]] std::vector<std::uint32_t> number_logged_states(const Tallies& tallies,
                                                              std::uint32_t states);

}  // namespace rollcast::offline
