#pragma once

#include <string>

namespace rollcast {

/// A model, a bandit or an agent that can be opened by name.
struct BuiltIn {
  std::string name;
  std::string parameters;  ///< Such as "size=4|8, slippery=true|false".
  std::string summary;
};

}  // namespace rollcast
