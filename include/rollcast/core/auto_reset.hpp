#pragma once

#include <cstdint>

namespace rollcast::core {

/// When an environment that takes the caller's actions starts its next episode.
enum class AutoReset : std::uint8_t {
  kSameStep,  ///< In the step that ends the last one.
  kNextStep,  ///< In the step after, which ignores its action, pays 0 and sets no flag.
  kNever,     ///< Only when the caller resets it.
};

/// Stands for the age of an episode that has ended and is not yet reset.
inline constexpr std::uint32_t kEndedAge = ~0U;

}  // namespace rollcast::core
