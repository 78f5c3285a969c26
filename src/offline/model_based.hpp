#pragma once

#include <rollcast/context.hpp>

#include "offline/sample.hpp"

namespace rollcast::offline {

/// Fills in the direct and the doubly robust estimate, and says whether the direct one is reliable.
void use_fitted_models(const Context& context, const Sample& sample, OffPolicyResult& result);

}  // namespace rollcast::offline
