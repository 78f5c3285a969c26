#pragma once

#include <filesystem>
#include <memory>

#include <rollcast/family.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast {

/// A policy file that stays open for the chunks of a Family. Chunks that come in order take time
/// in proportion to the file, and memory in proportion to a chunk.
///
///     PolicyFile file("solution.npz", family);
///     family.for_each_chunk(context, [&](const Mdp& chunk) { use(chunk, file.load(chunk)); });
class PolicyFile {
 public:
  /// A file that does not number its instances needs one table, or one for each of `family`.
  PolicyFile(std::filesystem::path path, const Family& family);
  PolicyFile(PolicyFile&&) noexcept;
  PolicyFile& operator=(PolicyFile&&) noexcept;
  ~PolicyFile();

  /// As `load_policy`, for some instances of the family.
  [[nodiscard]] Policy load(const Mdp& chunk);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rollcast
