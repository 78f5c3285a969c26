#pragma once

#include <cstdint>
#include <vector>

// What regret curves and learning curves share.
namespace rollcast {

/// `count` checkpoints, or one a round if that is fewer, at even distances up to `rounds`.
[[nodiscard]] std::vector<std::uint32_t> even_checkpoints(std::uint32_t rounds,
                                                          std::uint32_t count);

/// Of one number for each run.
struct Summary {
  double mean = 0;
  double standard_error = 0;      ///< NaN for one run.
  std::vector<double> quantiles;  ///< Interpolated linearly, as NumPy does.
};

}  // namespace rollcast
