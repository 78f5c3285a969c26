#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/auto_reset.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/view.hpp>

namespace rollcast {

using core::AutoReset;

struct StepperOptions {
  std::uint64_t envs = 1;  ///< In all; a multiple of the model's instances.
  std::uint64_t seed = 0;
  std::uint64_t first_replica = 0;
  AutoReset auto_reset = AutoReset::kSameStep;
};

/// The outcome of one transition for each of many environments, or queries.
struct Outcomes {
  Buffer<std::uint32_t> next_state;
  Buffer<std::uint32_t> next_observation;  ///< Empty in a model without observations.
  Buffer<float> reward;
  Buffer<std::uint8_t> terminated;

  /// A copy on the host. Waits for the work that writes the arrays.
  [[nodiscard]] Outcomes to_host() const;
};

/// Where environments stand, and the step that took them there. When an episode ends, `next_state`
/// is its final state even if `state` is already the start of the next.
struct Step : Outcomes {
  Buffer<std::uint8_t> truncated;
  Buffer<std::uint32_t> state;        ///< What the next action is for.
  Buffer<std::uint32_t> observation;  ///< Empty in a model without observations.

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): each copies all of its own.
  [[nodiscard]] Step to_host() const;
};

/// All that the future of a Stepper depends on, beside its model and its options.
struct StepperState {
  /// The `age` of an episode that has ended and is not yet reset.
  static constexpr std::uint32_t kEnded = core::kEndedAge;

  std::uint64_t steps = 0;  ///< Calls of `step` so far.
  std::vector<std::uint32_t> state;
  std::vector<std::uint32_t> observation;
  std::vector<std::uint32_t> age;     ///< The steps of each episode so far.
  std::vector<std::uint64_t> resets;  ///< Those that `reset` has made.

  bool operator==(const StepperState&) const = default;
};

/// A batch of environments that take the caller's actions. They are ordered by instance, then
/// replica, and begin at the start of an episode.
///
/// An action that is out of range or unavailable, or is for an episode that has ended under
/// AutoReset::kNever, is refused: its environment stays as it is with a reward of NaN, and the
/// others step. On the host `step` then throws InvalidArgument. On CUDA the environment is frozen
/// until `synchronize`, `to_host` or `save` throws it.
class Stepper {
 public:
  /// `auto` is the CPU here, since it decides where the results lie.
  Stepper(const Context& context, const Mdp& mdp, const StepperOptions& options = {});
  Stepper(Stepper&&) noexcept;
  Stepper& operator=(Stepper&&) noexcept;
  ~Stepper();

  /// Takes one action in each environment. With `actions` in the memory of the back end, it
  /// allocates nothing and does not wait.
  const Step& step(View<std::uint32_t> actions);

  /// Starts a new episode in every environment, or in those whose `mask` is not 0.
  const Step& reset();
  const Step& reset(View<std::uint8_t> mask);

  /// What `step` and `reset` return: the same arrays every time, in the memory of the back end.
  [[nodiscard]] const Step& current() const;

  /// [environment][action], 1 where the next `step` would accept it. Each call refills one array.
  [[nodiscard]] const Buffer<std::uint8_t>& action_mask();

  /// Waits for all steps, and throws if an action was refused.
  void synchronize();
  /// A copy of `current()`.
  [[nodiscard]] Step to_host();

  [[nodiscard]] StepperState save();
  /// Goes on as the stepper that saved `saved` would, on any back end. The last step is forgotten.
  void restore(const StepperState& saved);

  /// Where the batch runs; never `auto`.
  [[nodiscard]] const Context& context() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rollcast
