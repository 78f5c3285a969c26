#pragma once

#include "arguments.hpp"
#include "report.hpp"

// The commands that work on a log, and need no model.
namespace rollcast::cli {

[[nodiscard]] Report run_ope(const Arguments& given);
[[nodiscard]] Report run_fit(const Arguments& given);
/// `clone --from` without a MODEL.
[[nodiscard]] Report run_clone_log(const Arguments& given);

}  // namespace rollcast::cli
