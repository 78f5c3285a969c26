#pragma once

#include "arguments.hpp"

namespace rollcast::cli {

/// Collective. Refuses ranks that were not all given one job that they can share.
void check_one_job(const Arguments& given);

}  // namespace rollcast::cli
