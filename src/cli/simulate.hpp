#pragma once

#include "job.hpp"

namespace rollcast::cli {

[[nodiscard]] Report run_evaluate(const Job& job);
[[nodiscard]] Report run_rollout(const Job& job);

}  // namespace rollcast::cli
