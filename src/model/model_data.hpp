#pragma once

#include <cstdint>
#include <vector>

#include <rollcast/core/model_view.hpp>
#include <rollcast/names.hpp>

namespace rollcast::detail {

/// Owns what a core::ModelView points to.
struct ModelData {
  std::uint32_t instances = 1;
  std::uint32_t steps = 1;
  std::uint32_t states = 0;
  std::uint32_t actions = 0;
  Names state_names;
  Names action_names;

  std::vector<std::uint32_t> row_begin;
  std::vector<double> mean_reward;
  std::vector<double> probability;
  std::vector<std::uint32_t> entry;
  std::vector<double> reward;
  std::vector<std::uint32_t> start_begin;
  std::vector<std::uint32_t> start_state;
  std::vector<double> start_probability;
};

}  // namespace rollcast::detail
