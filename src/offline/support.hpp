#pragma once

#include <string>

#include "offline/sample.hpp"

// What can be said when the target policy goes where the logging policy does not.
namespace rollcast::offline {

/// The evidence that it does; empty if there is none.
[[nodiscard]] std::string lack_of_support(const Sample& sample);

/// Fills in the two bounds.
void bound(const Sample& sample, OffPolicyResult& result);

}  // namespace rollcast::offline
