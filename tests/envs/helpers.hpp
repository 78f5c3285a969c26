#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/envs.hpp>

#include "support/chi_squared.hpp"

namespace rollcast::test {

inline auto opening(const std::string& spec) {
  return [=] { return open_model(spec); };
}

inline Mdp whole(const Family& family) { return family.make_all(Context::reference()); }
inline Mdp mdp_of(const NamedModel& model) { return whole(model.family); }

/// Calls `visit(outcomes)` for every row of every instance.
template <class Visit>
void for_each_row(const Mdp& mdp, const Visit& visit) {
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    for (std::uint32_t state = 0; state < mdp.states(); ++state) {
      for (std::uint32_t action = 0; action < mdp.actions(); ++action) {
        visit(mdp.outcomes(state, action, {.instance = instance}));
      }
    }
  }
}

/// Whether `seen` has `kinds` keys, with counts that fit equal chances.
template <class Key>
testing::AssertionResult is_uniform(const std::map<Key, double>& seen, std::size_t kinds) {
  if (seen.size() != kinds) return testing::AssertionFailure() << seen.size() << " kinds were seen";
  double total = 0;
  for (const auto& [key, count] : seen) total += count;
  std::map<Key, double> expected = seen;
  for (auto& [key, count] : expected) count = total / static_cast<double>(kinds);
  return follows(seen, expected);
}

}  // namespace rollcast::test
