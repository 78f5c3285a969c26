#pragma once

#include <cstdint>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>

namespace rollcast::exact {

/// A model and a policy that goes by its states, with the same episodes as the given ones.
///
/// If the given policy observes, state x `observations` + observation stands for that pair. Only
/// the pairs that occur in an instance have rows there, and only for actions that the policy may
/// take.
struct Markov {
  /// @throws InvalidArgument if the policy does not fit the model, or the pairs are too many.
  Markov(const Mdp& given_mdp, const Policy& given_policy);

  /// The values of `policy`, as those of the given one.
  [[nodiscard]] Values as_given(Values values) const;

  Mdp mdp;
  Policy policy;
  std::uint32_t observations = 0;  ///< 0 if these two are the given ones.
};

}  // namespace rollcast::exact
