#include <algorithm>
#include <limits>

#include <rollcast/detail/own_loop.hpp>
#include <rollcast/trajectories.hpp>

#include "model/checks.hpp"

namespace rollcast {
namespace {

template <class T>
Buffer<T> zeroed(const Context& context, std::size_t size) {
  Buffer<T> buffer(context, size);
  buffer.zero();
  return buffer;
}

IndexBuffer zeroed_indices(const Context& context, std::uint32_t bytes, std::size_t size) {
  if (bytes == 1) return zeroed<std::uint8_t>(context, size);
  if (bytes == 2) return zeroed<std::uint16_t>(context, size);
  return zeroed<std::uint32_t>(context, size);
}

IndexBuffer host_copy(const IndexBuffer& indices) {
  return std::visit([](const auto& buffer) -> IndexBuffer { return buffer.to_host(); }, indices);
}

std::uint32_t index_at(const IndexBuffer& indices, std::size_t at) {
  return std::visit(
      [&](const auto& buffer) -> std::uint32_t {
        return buffer.size() > 0 ? buffer.span()[at] : 0;
      },
      indices);
}

}  // namespace

Trajectories Trajectories::allocate(const Context& context, const Environment& environment,
                                    std::uint64_t steps, std::uint64_t envs) {
  const Mdp& mdp = environment.tables();
  const std::size_t own_bytes = environment.loop() ? environment.loop()->facts().state_bytes : 0;
  const std::uint64_t most =
      std::numeric_limits<std::uint64_t>::max() / std::max<std::uint64_t>(envs, 1);
  model::check_range("the number of steps", steps, 0, most);
  const std::size_t size = steps * envs;
  const std::uint32_t bytes = index_bytes(mdp);
  const std::size_t observed = mdp.observations() > 0 ? size : 0;
  context.require_memory(
      static_cast<double>(size) * static_cast<double>(transition_bytes(mdp) + 2 * own_bytes),
      "the record");
  return {.steps = steps,
          .envs = envs,
          .state = zeroed_indices(context, bytes, size),
          .action = zeroed_indices(context, bytes, size),
          .next_state = zeroed_indices(context, bytes, size),
          .reward = zeroed<float>(context, size),
          .terminated = zeroed<std::uint8_t>(context, size),
          .truncated = zeroed<std::uint8_t>(context, size),
          .observation = zeroed_indices(context, bytes, observed),
          .next_observation = zeroed_indices(context, bytes, observed),
          .own_state = zeroed<std::byte>(context, size * own_bytes),
          .own_next_state = zeroed<std::byte>(context, size * own_bytes)};
}

std::uint32_t Trajectories::index_bytes(const Mdp& mdp) {
  const std::uint32_t count = std::max({mdp.states(), mdp.actions(), mdp.observations()});
  if (count <= 1U << 8) return 1;
  return count <= 1U << 16 ? 2 : 4;
}

std::uint32_t Trajectories::transition_bytes(const Mdp& mdp) {
  return (mdp.observations() > 0 ? 5 : 3) * index_bytes(mdp) + std::uint32_t{sizeof(float)} + 2;
}

Trajectories Trajectories::to_host() const {
  return {.steps = steps,
          .envs = envs,
          .state = host_copy(state),
          .action = host_copy(action),
          .next_state = host_copy(next_state),
          .reward = reward.to_host(),
          .terminated = terminated.to_host(),
          .truncated = truncated.to_host(),
          .observation = host_copy(observation),
          .next_observation = host_copy(next_observation),
          .own_state = own_state.to_host(),
          .own_next_state = own_next_state.to_host()};
}

Transition Trajectories::at(std::uint64_t step, std::uint64_t env) const {
  model::check_index("step", step, steps);
  model::check_index("environment", env, envs);
  const std::size_t i = step * envs + env;
  return {.state = index_at(state, i),
          .action = index_at(action, i),
          .reward = reward.span()[i],
          .next_state = index_at(next_state, i),
          .terminated = terminated.span()[i] != 0,
          .truncated = truncated.span()[i] != 0,
          .observation = index_at(observation, i),
          .next_observation = index_at(next_observation, i)};
}

const void* Trajectories::find(const Buffer<std::byte>& states, std::size_t bytes,
                               std::uint64_t step, std::uint64_t env) const {
  model::check_index("step", step, steps);
  model::check_index("environment", env, envs);
  const std::size_t recorded = states.size() / std::max<std::size_t>(reward.size(), 1);
  if (recorded != bytes) {
    throw InvalidArgument(
        fmt::format("the type has {} bytes, and the recorded states {}", bytes, recorded));
  }
  return &states.span()[(step * envs + env) * bytes];
}

}  // namespace rollcast
