#pragma once

#include "arguments.hpp"
#include "report.hpp"

namespace rollcast::cli {

[[nodiscard]] Report run_command(const Arguments& arguments);

}  // namespace rollcast::cli
