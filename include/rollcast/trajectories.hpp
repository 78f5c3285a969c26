#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/environment.hpp>

namespace rollcast {

struct Transition {
  std::uint32_t state = 0;
  std::uint32_t action = 0;
  float reward = 0;
  std::uint32_t next_state = 0;   ///< Where the step led, even if a reset follows.
  bool terminated = false;        ///< The model ended the episode.
  bool truncated = false;         ///< The horizon ended it, and the model did not.
  std::uint32_t observation = 0;  ///< These two are 0 in a model without observations.
  std::uint32_t next_observation = 0;

  bool operator==(const Transition&) const = default;
};

/// States, actions or observations, in the narrowest type that holds all of the model's.
using IndexBuffer =
    std::variant<Buffer<std::uint8_t>, Buffer<std::uint16_t>, Buffer<std::uint32_t>>;

/// Transitions as dense arrays, indexed [step][environment], in the memory of a back end.
struct Trajectories {
  std::uint64_t steps = 0;
  std::uint64_t envs = 0;
  IndexBuffer state;
  IndexBuffer action;
  IndexBuffer next_state;
  Buffer<float> reward;
  Buffer<std::uint8_t> terminated;
  Buffer<std::uint8_t> truncated;
  IndexBuffer observation;  ///< These two are empty in a model without observations.
  IndexBuffer next_observation;
  /// In an environment of your own, its State before and after each step. `state` is then the cell.
  Buffer<std::byte> own_state;
  Buffer<std::byte> own_next_state;

  /// Zeroed room for `steps` steps of `envs` environments.
  [[nodiscard]] static Trajectories allocate(const Context& context, const Environment& environment,
                                             std::uint64_t steps, std::uint64_t envs);

  /// The bytes of a state, an action or an observation of `mdp`.
  [[nodiscard]] static std::uint32_t index_bytes(const Mdp& mdp);
  /// The bytes of one step of one environment, over all the arrays.
  [[nodiscard]] static std::uint32_t transition_bytes(const Mdp& mdp);

  /// A copy on the host. Waits for the work that writes the arrays.
  [[nodiscard]] Trajectories to_host() const;

  /// @throws InvalidArgument if the arrays are on the device, or an index is out of range.
  [[nodiscard]] Transition at(std::uint64_t step, std::uint64_t env) const;

  /// These read the two arrays of bytes. @throws InvalidArgument as `at` does, or for another size.
  template <class State>
  [[nodiscard]] State state_at(std::uint64_t step, std::uint64_t env) const {
    return *static_cast<const State*>(find(own_state, sizeof(State), step, env));
  }
  template <class State>
  [[nodiscard]] State next_state_at(std::uint64_t step, std::uint64_t env) const {
    return *static_cast<const State*>(find(own_next_state, sizeof(State), step, env));
  }

 private:
  [[nodiscard]] const void* find(const Buffer<std::byte>& states, std::size_t bytes,
                                 std::uint64_t step, std::uint64_t env) const;
};

}  // namespace rollcast
