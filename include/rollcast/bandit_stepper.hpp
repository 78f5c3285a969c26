#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <rollcast/bandit.hpp>
#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/view.hpp>

namespace rollcast {

struct BanditStepperOptions {
  std::uint64_t runs = 1;
  std::uint64_t seed = 0;
  std::uint64_t first_run = 0;
};

/// What the last arms paid, and the round that the next are for. Each array is indexed by run.
struct BanditStep {
  Buffer<float> reward;
  Buffer<float> pseudo_regret;
  Buffer<std::uint32_t> best_arm;  ///< Of the round that was played.

  Buffer<std::uint32_t> context;
  Buffer<float> features;  ///< [run][arm][feature] if it is linear, else [run][feature].

  [[nodiscard]] BanditStep to_host() const;
};

/// Each run's sums so far. Beside the bandit and the options, it is all that the future depends on.
struct BanditTotals {
  std::uint32_t rounds = 0;
  std::vector<double> pseudo_regret;
  std::vector<double> reward;
  std::vector<double> best_reward;  ///< Less `reward`, it is the realised regret.
  std::vector<std::uint32_t> best_pulls;

  bool operator==(const BanditTotals&) const = default;
};

/// Runs of a bandit that take the caller's arms. They have the instances, contexts and luck that
/// `play` has with the same seed.
///
/// An arm that is out of range is refused: its run misses the round, with a reward of NaN. On the
/// host `step` then throws InvalidArgument. On CUDA `synchronize`, `to_host` or `save` does.
class BanditStepper {
 public:
  /// `auto` is the CPU here, since it decides where the results lie.
  BanditStepper(const Context& context, const Bandit& bandit,
                const BanditStepperOptions& options = {});
  BanditStepper(BanditStepper&&) noexcept;
  BanditStepper& operator=(BanditStepper&&) noexcept;
  ~BanditStepper();

  /// Pulls one arm in each run. With `arms` in the memory of the back end, it allocates nothing and
  /// does not wait.
  const BanditStep& step(View<std::uint32_t> arms);
  /// What `step` returns: the same arrays every time, in the memory of the back end.
  [[nodiscard]] const BanditStep& current() const;

  /// [run][arm], the true means of the next round, for labels. Each call refills one array.
  [[nodiscard]] const Buffer<float>& means();

  /// Waits for all steps, and throws if an arm was refused.
  void synchronize();
  [[nodiscard]] BanditStep to_host();

  [[nodiscard]] BanditTotals save();
  /// Goes on as the stepper that saved `saved` would, on any back end.
  void restore(const BanditTotals& saved);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rollcast
