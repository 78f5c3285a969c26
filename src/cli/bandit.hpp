#pragma once

#include "arguments.hpp"
#include "report.hpp"

namespace rollcast::cli {

[[nodiscard]] Report run_bandit(const Arguments& given);

}  // namespace rollcast::cli
