#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/philox.hpp>
#include <rollcast/core/random.hpp>

// Generating a batch of models, a row at a time. A rule says what the rows hold: its
// `fill(site, row)` writes the outcomes of one, ordered by next state.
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
  return multiply_high(word, count);
}

/// The row that a rule is asked for.
struct Site {
  Draws draws;
  std::uint32_t slot;  ///< The instance's place in the batch.
  std::uint32_t row;   ///< Within the instance.
  std::uint32_t state;
  std::uint32_t action;
};

/// A rule whose rows differ in their number of outcomes, which `width(site)` gives.
template <class Rule>
concept Ragged = requires(const Rule& rule, const Site& site) { rule.width(site); };

/// One outcome of a row.
struct Term {
  double probability;
  std::uint32_t next_state;
  double reward;
  bool terminal = false;
};

/// Where the outcomes of one row go.
struct RowOutput {
  double* probability;
  std::uint32_t* entry;
  double* reward;

  ROLLCAST_INLINE void set(std::uint32_t i, const Term& term) const {
    probability[i] = term.probability;
    entry[i] = term.next_state | (term.terminal ? kTerminalBit : 0);
    reward[i] = term.reward;
  }
};

/// The arrays of a ModelView while they are written, and what they are drawn from.
struct Generation : ModelShape {
  PhiloxKey key;
  std::uint32_t width;  ///< The outcomes of every row, unless the rule is Ragged.
  Range starts;         ///< The states in which episodes start, all as likely.
  float noise;          ///< The deviation of every reward.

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

/// Writes the width of a row where its first outcome belongs, for a scan to turn into that.
template <Ragged Rule>
struct MeasureRows {
  Rule rule;
  Generation model;

  ROLLCAST_INLINE void operator()(std::uint32_t row) const {
    model.row_begin[row] = rule.width(model.site(row));
  }
};

/// Writes a row. The first rows of an instance also write a start each.
template <class Rule>
struct FillRows {
  Rule rule;
  Generation model;

  ROLLCAST_INLINE void operator()(std::uint32_t row) const {
    const Site site = model.site(row);
    const Range outcomes = place(row, site);
    if (site.row < model.starts.size()) fill_start(site);
    rule.fill(site, {model.probability + outcomes.begin, model.entry + outcomes.begin,
                     model.reward + outcomes.begin});
    // Summed as MdpBuilder does, so that a saved instance loads with the same bits.
    double mean = 0;
    for (std::uint32_t i = outcomes.begin; i < outcomes.end; ++i) {
      mean += model.probability[i] * model.reward[i];
      if (model.deviation != nullptr) model.deviation[i] = model.noise;
    }
    model.mean_reward[row] = mean;
  }

  [[nodiscard]] ROLLCAST_INLINE Range place(std::uint32_t row, const Site& site) const {
    Range outcomes{row * model.width, (row + 1) * model.width};
    if constexpr (Ragged<Rule>) {
      outcomes = {model.row_begin[row], model.row_begin[row] + rule.width(site)};
    } else {
      model.row_begin[row] = outcomes.begin;
    }
    if (row + 1 == model.rows()) model.row_begin[row + 1] = outcomes.end;
    return outcomes;
  }

  ROLLCAST_INLINE void fill_start(const Site& site) const {
    const std::uint32_t count = model.starts.size();
    const std::uint32_t i = site.slot * count + site.row;
    model.start_state[i] = model.starts.begin + site.row;
    model.start_probability[i] = 1.0 / count;
    if (i == 0) model.start_begin[0] = 0;
    if (site.row == 0) model.start_begin[site.slot + 1] = i + count;
  }
};

}  // namespace rollcast::core
