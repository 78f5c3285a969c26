#include <algorithm>

#include <rollcast/dagger.hpp>

#include "model/checks.hpp"

namespace rollcast {

BetaSchedule constant_beta(double beta) {
  model::check_chance("beta", beta);
  return [beta](std::uint32_t /*round*/) { return beta; };
}

BetaSchedule linear_beta(std::uint32_t rounds) {
  model::check_range("the number of rounds in which beta falls", rounds, 1, ~0U);
  return [rounds](std::uint32_t round) {
    return static_cast<double>(rounds - std::min(round, rounds)) / rounds;
  };
}

BetaSchedule exponential_beta(double decay) {
  model::check_chance("the decay of beta", decay);
  // By squaring, since libraries do not agree on the last bit of a power.
  return [decay](std::uint32_t round) {
    double beta = 1;
    for (double power = decay; round > 0; round /= 2, power *= power)
      beta *= round % 2 == 1 ? power : 1;
    return beta;
  };
}

}  // namespace rollcast
