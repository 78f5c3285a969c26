#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::io {

/// The instances numbered from `first` to `first` + `count` - 1.
struct InstanceRange {
  std::uint64_t first = 0;
  std::uint64_t count = 1;

  [[nodiscard]] static InstanceRange of(const Mdp& mdp) {
    return {mdp.first_instance(), mdp.instances()};
  }
  [[nodiscard]] std::uint64_t end() const { return first + count; }
  [[nodiscard]] bool covers(InstanceRange part) const {
    return first <= part.first && part.end() <= end();
  }
};

/// Reads one format of policy, for chunks with the sizes and names of the model it was opened for.
class PolicyReader {
 public:
  virtual ~PolicyReader() = default;
  /// `chunk` must come after all that were loaded before.
  [[nodiscard]] virtual Policy load(const Mdp& chunk) = 0;
};

/// `path` must outlive the reader.
[[nodiscard]] std::unique_ptr<PolicyReader> open_csv_policy(const std::filesystem::path& path,
                                                            const Mdp& mdp);
[[nodiscard]] std::unique_ptr<PolicyReader> open_npy_policy(const std::filesystem::path& path,
                                                            const Mdp& mdp, InstanceRange family);
[[nodiscard]] std::unique_ptr<PolicyReader> open_npz_policy(const std::filesystem::path& path,
                                                            const Mdp& mdp, InstanceRange family);

}  // namespace rollcast::io
