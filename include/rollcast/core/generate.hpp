#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/philox.hpp>
#include <rollcast/core/random.hpp>

// Generating a batch of models, a row at a time. A *rule* says what the rows hold:
//
//     width()                  The outcomes of every row.
//     fill(site, row)          Writes them, ordered by next state.
//     start(draws)             The state in which the episodes of an instance start.
namespace rollcast::core {

/// What a generator's draw decides. Each topic has words of its own.
enum class Topic : std::uint8_t { kSuccessors, kShares, kReward, kTask };

/// The random words of one generated instance. They depend on nothing but the seed and its number.
struct Draws {
  const PhiloxKey& key;
  std::uint64_t instance;

  /// Block `number` of those that `topic` has for `item`, such as a row or a cell.
  [[nodiscard]] ROLLCAST_INLINE Quad<std::uint32_t> block(Topic topic, std::uint32_t item,
                                                          std::uint32_t number = 0) const {
    const std::uint32_t kind =
        static_cast<std::uint32_t>(topic) << 8 | static_cast<std::uint32_t>(Purpose::kGenerate);
    return philox(key,
                  Quad<std::uint32_t>{{item, static_cast<std::uint32_t>(instance), number,
                                       static_cast<std::uint32_t>(instance >> 32 << 16) | kind}});
  }
};

/// A random word as one of `count` numbers, each with its fair chance to within 2^-32.
[[nodiscard]] ROLLCAST_INLINE std::uint32_t below(std::uint32_t count, std::uint32_t word) {
  return multiply_wide(word, count).high;
}

/// The row that a rule is asked for.
struct Site {
  Draws draws;
  std::uint32_t slot;  ///< The instance's place in the batch.
  std::uint32_t row;   ///< Within the instance.
  std::uint32_t state;
  std::uint32_t action;
};

/// Where the outcomes of one row go.
struct RowOutput {
  double* probability;
  std::uint32_t* entry;
  double* reward;
};

/// The arrays of a ModelView while they are written, and what they are drawn from.
struct Generation : ModelShape {
  PhiloxKey key;
  float noise;  ///< The deviation of every reward.

  std::uint32_t* row_begin;
  double* mean_reward;
  double* probability;
  std::uint32_t* entry;
  double* reward;
  float* deviation;
  std::uint32_t* observation;
  std::uint32_t* start_begin;
  std::uint32_t* start_state;
  std::uint32_t* start_observation;
  double* start_probability;

  [[nodiscard]] ROLLCAST_INLINE Site site(std::uint32_t batch_row) const {
    const std::uint32_t slot = batch_row / (states * actions);
    const std::uint32_t row = batch_row % (states * actions);
    return {{key, first_instance + slot}, slot, row, row / actions, row % actions};
  }
};

/// Writes a row. The first row of an instance also writes its start.
template <class Rule>
struct FillRows {
  Rule rule;
  Generation model;

  ROLLCAST_INLINE void operator()(std::uint32_t row) const {
    const Site site = model.site(row);
    const Range outcomes{row * rule.width(), (row + 1) * rule.width()};
    model.row_begin[row + 1] = outcomes.end;
    rule.fill(site, {model.probability + outcomes.begin, model.entry + outcomes.begin,
                     model.reward + outcomes.begin});
    // Summed as MdpBuilder does, so that a saved instance loads with the same bits.
    double mean = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      mean += model.probability[i] * model.reward[i];
      if (model.deviation != nullptr) model.deviation[i] = model.noise;
    }
    model.mean_reward[row] = mean;
    if (site.row == 0) fill_start(site);
  }

  ROLLCAST_INLINE void fill_start(const Site& site) const {
    if (site.slot == 0) model.row_begin[0] = model.start_begin[0] = 0;
    model.start_begin[site.slot + 1] = site.slot + 1;
    model.start_state[site.slot] = rule.start(site.draws);
    model.start_probability[site.slot] = 1;
  }
};

}  // namespace rollcast::core
