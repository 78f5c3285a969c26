#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/dynamic_programming.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/solve.hpp>

// What every exact answer does before it starts.
namespace rollcast::exact {

/// @throws InvalidArgument for a bad tolerance, or more values than kMaxHorizonValues.
[[nodiscard]] core::Objective checked_objective(const Mdp& mdp, const SolveOptions& options);

/// Whether sweeps apply. If not, it is a total-reward problem, which the host solves on its graph.
[[nodiscard]] inline bool can_sweep(const Mdp& mdp) { return mdp.horizon() || mdp.discount() < 1; }

/// A guess at the work in a typical instance.
struct Effort {
  std::uint64_t outcomes;  ///< In one sweep.
  std::uint64_t sweeps;
};

[[nodiscard]] Effort guess_effort(const Mdp& mdp);

/// How the host works through some instances.
struct Pace {
  unsigned threads = 1;  ///< That share each of them.
  /// Unless it is empty, it is told between sweeps how far an instance has come.
  std::function<void(std::uint32_t instance, double fraction)> report;
};

/// Who sweeps an instance.
enum class Team : std::uint8_t { kThread, kBlock, kWholeBackEnd };

/// `context` is not `auto`.
[[nodiscard]] Team team_for(const Context& context, std::uint32_t instances, const Effort& effort);

/// About as many as it takes to keep a GPU busy.
inline constexpr std::uint64_t kManyBlocks = 128;

/// `context` or, for `auto`, the one that should sweep `mdp` sooner, counting the copies.
[[nodiscard]] Context context_for(const Context& context, const Mdp& mdp, std::uint64_t sweeps);

/// What to report of work that `context` leaves to its host threads.
[[nodiscard]] Backend host_backend(const Context& context);

/// Words to add to a message: " for instance 7", if the model is one of several.
[[nodiscard]] std::string for_instance(const Mdp& mdp, std::uint32_t instance);

/// Checks `state` and `at`, and returns their index in an array of [instance][step][state].
[[nodiscard]] std::uint32_t checked_place(const core::ModelShape& shape, std::uint32_t state,
                                          At at);

/// A rule that takes every action that `policy` may take from one table of the model.
[[nodiscard]] inline std::uint32_t covering_rule(const core::ModelView& model,
                                                 const core::PolicyView& policy, std::uint32_t seen,
                                                 At table) {
  if (policy.steps > 1 && model.steps == 1) return core::kUniformRule;
  return policy.rule(table.instance, table.step, seen);
}

/// The start distributions of a model on the host, without the rest of its tables.
class Starts {
 public:
  /// `context` is where the model has been used.
  Starts(const Context& context, const Mdp& mdp);

  /// Calls `visit(state, probability)`.
  template <class Visit>
  void for_each(std::uint32_t instance, const Visit& visit) const {
    const core::Range starts = view_.starts(instance);
    for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
      visit(view_.start_state[i], view_.start_probability[i]);
    }
  }

 private:
  core::ModelView view_;
  Buffer<std::uint32_t> begin_;
  Buffer<std::uint32_t> state_;
  Buffer<double> probability_;
};

}  // namespace rollcast::exact
