#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include <rollcast/policy.hpp>

#include "io/chunked_file.hpp"

namespace rollcast::io {

/// Stands for the action of a state that has none.
inline constexpr std::int32_t kNoAction = -1;

/// Calls `visit(state, at)` in the order of an array indexed [instance][step][state].
template <class Visit>
void for_each_state(const Mdp& mdp, std::uint32_t steps, const Visit& visit) {
  const std::uint32_t states = mdp.states();
  for (std::uint32_t instance = 0; instance < mdp.instances(); ++instance) {
    for (std::uint32_t step = 0; step < steps; ++step) {
      for (std::uint32_t state = 0; state < states; ++state) visit(state, At{step, instance});
    }
  }
}

/// A file that says something of each (instance, step, state), for consecutive instances.
class StateFile : public ChunkedFile {
 public:
  using ChunkedFile::ChunkedFile;

  /// Starts on a chunk. The first writes the header of a table, which ends with `columns`.
  void begin(const Mdp& chunk, std::uint32_t steps,
             std::initializer_list<std::string_view> columns);

  /// Starts a row of the table with the cells that say which state it is of.
  TableWriter& row_of(const Mdp& chunk, std::uint32_t state, At at);

 private:
  std::uint32_t steps_ = 1;
  std::uint64_t next_instance_ = 0;
};

/// [instance][step][state], the lowest action that `policy` may take, or kNoAction.
[[nodiscard]] std::vector<std::int32_t> lowest_actions(const Mdp& mdp, const Policy& policy,
                                                       std::uint32_t steps);

/// Appends to the array `action`, in the narrowest signed type that holds those of `mdp`.
void append_actions(ArrayWriter& arrays, const Mdp& mdp, std::span<const std::int32_t> actions,
                    const ArrayWriter::Shape& row_shape);

}  // namespace rollcast::io
