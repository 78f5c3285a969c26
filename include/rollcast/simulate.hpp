#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/trajectories.hpp>

namespace rollcast {

inline constexpr std::uint64_t kMaxEnvs = std::uint64_t{1} << 31;

/// Episodes without a horizon are truncated after 2^32 steps. At this mean length next to none are.
inline constexpr std::uint64_t kMaxMeanLength = std::uint64_t{1} << 26;

/// What a batch has done. The means are over whole episodes, and NaN without any.
struct Statistics {
  std::uint64_t steps = 0;
  std::uint64_t episodes = 0;
  double mean_return = 0;
  double mean_squared_return = 0;
  double mean_length = 0;
  double total_return = 0;  ///< Of all episodes, those under way included.
  /// The wrapping sum of a hash of each environment's results: the parts of a batch add up to it.
  std::uint64_t digest = 0;

  /// Takes in another part of the batch, such as the next chunk of a Family.
  Statistics& operator+=(const Statistics& part);
};

/// Collective. The sum of every rank's `own`, for a batch that you share out yourself.
[[nodiscard]] Statistics combined(const Ranks& ranks, const Statistics& own);
/// Collective. @throws InvalidArgument if a rank has another model or policy than the rest.
void require_alike(const Ranks& ranks, const Mdp& mdp, const Policy& policy = Policy::uniform());

/// Each environment's results so far, indexed by instance, then replica. The pointers are in the
/// memory of the simulator's back end, and live as long as it does.
struct EnvironmentResults {
  const std::uint32_t* state;     ///< Where the environment is now.
  const std::uint64_t* episodes;  ///< Whole episodes.
  const double* return_sum;       ///< Of those episodes.
};

struct BatchOptions {
  std::uint64_t envs = 1;  ///< In all; a multiple of the model's instances.
  std::uint64_t seed = 0;
  /// The number of each instance's first replica. A batch split over calls or machines gives the
  /// same environments as the whole one.
  std::uint64_t first_replica = 0;
};

/// A batch of environments that follow one policy, and reset as soon as an episode ends.
/// How their steps are split over calls, and whether they are recorded, changes nothing.
/// On CUDA, `run` and `record` only enqueue work on the context's stream, unless it is your
/// own code, whose indices they wait to check.
class Simulator {
 public:
  /// Packs the model and the policy for sampling. `auto` chooses for `expected_steps` of each
  /// environment.
  Simulator(const Context& context, const Environment& environment, const Policy& policy,
            const BatchOptions& options, std::uint64_t expected_steps = 1000);
  Simulator(const Context& context, const Fused& fused, const BatchOptions& options,
            std::uint64_t expected_steps = 1000);
  Simulator(Simulator&&) noexcept;
  Simulator& operator=(Simulator&&) noexcept;
  ~Simulator();

  /// Takes every environment `steps` further.
  void run(std::uint64_t steps);
  /// The same, keeping the transitions.
  [[nodiscard]] Trajectories record(std::uint64_t steps);
  /// The same for `into.steps` steps, overwriting `into` and allocating nothing.
  void record(Trajectories& into);

  /// Goes back to step 0, from where the same steps follow again.
  void restart();

  /// Waits for the steps. A window of steps ends more short episodes than long ones, so its mean
  /// return is biased: use `estimate` for a policy's value.
  [[nodiscard]] Statistics statistics();
  [[nodiscard]] EnvironmentResults results();

  /// Where the batch runs; never `auto`.
  [[nodiscard]] const Context& context() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct RolloutOptions {
  std::uint64_t envs = 1;
  std::uint64_t steps = 1;  ///< Of each environment.
  std::uint64_t seed = 0;
  std::uint64_t first_replica = 0;
  bool record = false;
};

struct Rollout : Statistics {
  Backend backend = Backend::kAuto;
  std::optional<Trajectories> trajectories;  ///< On the device, if `backend` is `cuda`.
  Portion portion;  ///< The environments that those are of: with several ranks, this one's.
};

/// One Simulator, run once.
[[nodiscard]] Rollout rollout(const Context& context, const Environment& environment,
                              const Policy& policy, const RolloutOptions& options);
[[nodiscard]] Rollout rollout(const Context& context, const Fused& fused,
                              const RolloutOptions& options);

struct EstimateOptions {
  std::uint64_t episodes = 100'000;  ///< In all; a multiple of the model's instances.
  std::uint64_t seed = 0;
};

struct Estimate : Statistics {
  /// Of mean_return, as an estimate of the mean value of these very instances. With one episode for
  /// each it also counts how they differ, and with one in all it is NaN.
  double standard_error = 0;
  std::uint64_t instances = 0;
  std::vector<double> instance_returns;  ///< [instance], the mean of its episodes.
  Backend backend = Backend::kAuto;

  /// Takes in the estimate for further instances.
  Estimate& operator+=(const Estimate& part);
};

/// Collective. The estimate for all ranks' instances, from each one's for its own.
[[nodiscard]] Estimate combined(const Ranks& ranks, const Estimate& own);

/// The value of `policy`, sampled without bias: each environment plays a fixed number of episodes.
/// @throws InvalidArgument if there is neither horizon nor discount and an episode may never end,
/// or if episodes are expected to outlast kMaxMeanLength steps.
[[nodiscard]] Estimate estimate(const Context& context, const Environment& environment,
                                const Policy& policy, const EstimateOptions& options = {});
[[nodiscard]] Estimate estimate(const Context& context, const Fused& fused,
                                const EstimateOptions& options = {});

}  // namespace rollcast
