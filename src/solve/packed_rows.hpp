#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <rollcast/core/accuracy.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/model_view.hpp>

#ifndef ROLLCAST_ISA
#define ROLLCAST_ISA scalar
#endif

// Rows laid out so that a SIMD lane backs up a state. Built once for each width of vector.
namespace rollcast::exact::ROLLCAST_ISA {

#ifdef __AVX2__
inline constexpr std::size_t kLanes = 4;
#else
inline constexpr std::size_t kLanes = 2;
#endif

/// Arithmetic, comparisons and ?: work lane by lane.
using Lanes [[gnu::vector_size(kLanes * sizeof(double))]] = double;

/// The states that are backed up together.
inline constexpr std::size_t kGroup = 8;
inline constexpr std::size_t kVectors = kGroup / kLanes;

/// A number for each state of a group.
struct Group {
  std::array<Lanes, kVectors> vectors;

  [[nodiscard]] double& operator[](std::size_t lane) {
    return reinterpret_cast<double*>(this)[lane];
  }
  [[nodiscard]] double operator[](std::size_t lane) const {
    return reinterpret_cast<const double*>(this)[lane];
  }
};

/// Applies `operation` lane by lane.
template <class Operation, class... Groups>
[[nodiscard]] ROLLCAST_INLINE Group each(const Operation& operation, const Groups&... groups) {
  Group result;
  ROLLCAST_UNROLL
  for (std::size_t i = 0; i < kVectors; ++i) result.vectors[i] = operation(groups.vectors[i]...);
  return result;
}

/// The group of `at(lane)`. Loading the lanes one by one is quicker than a gather instruction.
template <class At>
[[nodiscard]] ROLLCAST_INLINE Group gather(const At& at) {
  Group result;
  ROLLCAST_UNROLL
  for (std::size_t i = 0; i < kVectors; ++i) {
    result.vectors[i] = [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
      return Lanes{at(i * kLanes + kLane)...};
    }(std::make_index_sequence<kLanes>{});
  }
  return result;
}

/// The same outcome of a row in each state of a group.
struct Term {
  Group probability;
  std::array<std::uint32_t, kGroup> next_state;

  [[nodiscard]] ROLLCAST_INLINE Group weigh(const double* values) const {
    // Loads are what a sweep waits for, so each one fetches two next states.
    static_assert(std::endian::native == std::endian::little);
    const Group next_values = gather([&](std::size_t lane) {
      std::uint64_t both = 0;
      std::memcpy(&both, &next_state[lane / 2 * 2], sizeof both);
      return values[lane % 2 == 0 ? both & 0xffffffff : both >> 32];
    });
    return each([](Lanes p, Lanes value) { return p * value; }, probability, next_values);
  }
};

/// A view of rows of equal width. Padding and terminal outcomes lead `nowhere`, to a value of 0,
/// and adding their terms changes no sum.
struct PackedRows {
  Group* reward;  ///< [row]; -infinity for an unavailable action.
  Term* terms;    ///< [row][width]
  std::size_t width;
  std::uint32_t nowhere;

  /// The bits of core::Lookahead::action_value.
  [[nodiscard]] ROLLCAST_INLINE Group action_value(std::size_t row, double discount,
                                                   const double* next_values) const {
    const Term* term = terms + row * width;
    const Term* const end = term + width;
    Group expected = term->weigh(next_values);
    ROLLCAST_DO_NOT_UNROLL
    while (++term != end) {
      expected = each([](Lanes sum, Lanes share) { return sum + share; }, expected,
                      term->weigh(next_values));
    }
    return each([=](Lanes now, Lanes later) { return now + discount * later; }, reward[row],
                expected);
  }

  /// The rows from `row` on.
  [[nodiscard]] PackedRows from(std::size_t row) const {
    return {reward + row, terms + row * width, width, nowhere};
  }

  /// Makes a lane of the first row pay `payment` and end.
  void end_lane(std::size_t lane, double payment) const {
    (*reward)[lane] = payment;
    ROLLCAST_DO_NOT_UNROLL
    for (std::size_t i = 0; i < width; ++i) terms[i].next_state[lane] = nowhere;
  }

  /// Copies a lane of the first row of `other` to that of these.
  ROLLCAST_INLINE void copy_lane(std::size_t lane, const PackedRows& other) const {
    (*reward)[lane] = (*other.reward)[lane];
    ROLLCAST_DO_NOT_UNROLL
    for (std::size_t i = 0; i < width; ++i) {
      terms[i].probability[lane] = other.terms[i].probability[lane];
      terms[i].next_state[lane] = other.terms[i].next_state[lane];
    }
  }

  /// Fills a lane of the first rows with the actions of the state whose rows start at `first`.
  void pack_lane(std::size_t lane, const core::ModelView& model, std::size_t first) const {
    for (std::size_t action = 0; action < model.actions; ++action) {
      const PackedRows row = from(action);
      const core::Range outcomes = model.outcomes(first + action);
      row.end_lane(lane, outcomes.empty() ? -core::kUnbounded : model.mean_reward[first + action]);
      ROLLCAST_DO_NOT_UNROLL
      for (std::size_t i = 0; i < outcomes.size(); ++i) {
        row.terms[i].probability[lane] = model.probability[outcomes.begin + i];
        row.terms[i].next_state[lane] = place_of(model.entry[outcomes.begin + i]);
      }
    }
  }

  /// The same for all lanes, if none of their rows needs padding: that is a transposition.
  ROLLCAST_INLINE void pack_full_group(const core::ModelView& model, std::size_t first) const {
    const std::size_t actions = model.actions;
    for (std::size_t action = 0; action < actions; ++action) {
      reward[action] = gather(
          [&](std::size_t lane) { return model.mean_reward[first + lane * actions + action]; });
    }
    const std::size_t stride = actions * width;
    const double* probability = model.probability + model.row_begin[first];
    const std::uint32_t* entry = model.entry + model.row_begin[first];
    for (std::size_t i = 0; i < stride; ++i) {
      terms[i].probability =
          gather([&](std::size_t lane) { return probability[lane * stride + i]; });
      ROLLCAST_UNROLL
      for (std::size_t lane = 0; lane < kGroup; ++lane) {
        terms[i].next_state[lane] = entry[lane * stride + i];
      }
    }
    // In a loop of its own, this takes a vector at a time.
    const std::uint32_t last = nowhere;
    for (std::size_t i = 0; i < stride; ++i) {
      for (std::uint32_t& next : terms[i].next_state) next = next < last ? next : last;
    }
  }

 private:
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t place_of(std::uint32_t entry) const {
    return entry < nowhere ? entry : nowhere;
  }
};

}  // namespace rollcast::exact::ROLLCAST_ISA
