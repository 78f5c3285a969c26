#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <vector>

#include <fmt/format.h>

#include "files/place.hpp"
#include "model/distribution.hpp"

namespace rollcast::io {

/// The number of steps that `rows` cover, which must count from 0 without a gap.
template <class Rows>
std::uint32_t count_steps(const Rows& rows, const std::filesystem::path& path) {
  // With n rows there is a gap at or below n, however large their steps.
  std::vector<bool> seen(rows.size() + 1);
  for (const auto& row : rows) {
    if (row.step < seen.size()) seen[row.step] = true;
  }
  const auto steps = static_cast<std::uint32_t>(std::ranges::find(seen, false) - seen.begin());
  for (const auto& row : rows) {
    if (row.step < steps) continue;
    Place{&path, row.line}.refuse(
        fmt::format("step is {}, but no row has step {}; expected steps from 0, with no gaps",
                    row.step, steps));
  }
  return steps;
}

/// The model's own check of a distribution's sum, made here because only a reader knows the line.
template <class Describe>
void check_sum(double sum, Place place, const Describe& describe) {
  place.blame([&] { model::check_sum(sum, describe); });
}

}  // namespace rollcast::io
