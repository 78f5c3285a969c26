#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <rollcast/log.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast {

inline constexpr std::uint64_t kMaxLogRows = std::uint64_t{1} << 30;

struct LoadLogOptions {
  /// The log's `tables`. Without it, they are a stand-in with the states and actions in the file.
  std::optional<Mdp> model;
  /// Without a model: the file of a policy to be loaded for the log, which may name further ones.
  std::filesystem::path policy;
  bool needs_rewards = true;
  unsigned threads = 0;  ///< 0 takes every core.
};

/// Reads a CSV or a .npz, with its rows in any order. Unless the model has a horizon, the length at
/// which the episodes were truncated becomes it.
[[nodiscard]] Log load_log(const std::filesystem::path& path, const LoadLogOptions& options = {});

/// To a CSV or a .npz.
void save_log(const std::filesystem::path& path, const Log& log);

}  // namespace rollcast
