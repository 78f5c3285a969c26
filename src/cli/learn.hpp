#pragma once

#include "job.hpp"

namespace rollcast::cli {

[[nodiscard]] Report run_learn(const Job& job);

}  // namespace rollcast::cli
