#include "model/distribution.hpp"

#include <fmt/format.h>

#include <rollcast/error.hpp>

namespace rollcast::model {

void refuse_probability(std::string_view place, double probability) {
  throw InvalidArgument(
      fmt::format("a probability for {} is {}; expected a number from 0 to 1", place, probability));
}

void refuse_sum(std::string_view place, double sum) {
  throw InvalidArgument(fmt::format("the probabilities for {} sum to {:.10g}; expected 1 within {}",
                                    place, sum, kSumTolerance));
}

}  // namespace rollcast::model
