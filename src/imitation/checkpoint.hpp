#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include <rollcast/dagger.hpp>

#include "imitation/oracle.hpp"
#include "imitation/training.hpp"

namespace rollcast::imitation {

/// Hashes of what a saved run must share with the one that resumes it.
using Fingerprint = std::array<std::uint32_t, 3>;

[[nodiscard]] Fingerprint fingerprint_of(const Environment& environment, const Expert& expert,
                                         const DaggerOptions& options);

struct Checkpoint {
  Training training;
  Asked asked;
};

void save_checkpoint(const std::filesystem::path& path, const Mdp& mdp, const Fingerprint& run,
                     const Training& training, const Asked& asked);

/// Checks the file's structure and its fingerprint, but not its labels.
[[nodiscard]] Checkpoint load_checkpoint(const std::filesystem::path& path, const Mdp& mdp,
                                         const Fingerprint& run, std::uint32_t repeats);

}  // namespace rollcast::imitation
