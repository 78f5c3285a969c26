#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>
#include <rollcast/trajectories.hpp>

// These stream to a CSV or a .npz in bounded memory, from one batch or from the chunks of a Family.
// The file changes only on `commit`, so a failure leaves the old one whole.
//
// `instances` is how many will come in all. It decides whether the file numbers them, and can be
// left out unless the first chunk is instance 0 alone.

namespace rollcast {

/// The records of one or more Simulators, each from its step 0. Transitions come step by step, and
/// episodes are numbered as they begin.
class LogWriter {
 public:
  /// A rank gives its `portion`, and its episodes and environments get numbers that no other has.
  explicit LogWriter(const std::filesystem::path& path, std::uint64_t instances = 1,
                     const Portion& portion = {});
  /// Also calls `begin`.
  LogWriter(const std::filesystem::path& path, Mdp mdp, Policy policy);
  LogWriter(LogWriter&&) noexcept;
  LogWriter& operator=(LogWriter&&) noexcept;
  ~LogWriter();

  /// What follows is of a new Simulator, whose environments are numbered after the last one's.
  void begin(Mdp chunk, Policy policy);
  /// Adds the steps that follow those added so far, from the host or the device.
  /// `propensities`, one for each transition, take the place of the policy's.
  void append(const Trajectories& steps, std::span<const float> propensities = {});
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

namespace io {
class StateFile;
}

/// The label and the value of each state, and in a .npz every optimal action too. `load_policy`
/// reads the labels back.
class SolutionWriter {
 public:
  explicit SolutionWriter(const std::filesystem::path& path, std::uint64_t instances = 1);
  SolutionWriter(SolutionWriter&&) noexcept;
  SolutionWriter& operator=(SolutionWriter&&) noexcept;
  ~SolutionWriter();

  /// `context` finds the optimal actions.
  /// @throws InvalidArgument unless `chunk` follows the last one, and `solution` is of its size.
  void append(const Mdp& chunk, const Solution& solution,
              const Context& context = Context::reference());
  void commit();

 private:
  std::unique_ptr<io::StateFile> file_;
};

/// The value of each state.
class ValuesWriter {
 public:
  explicit ValuesWriter(const std::filesystem::path& path, std::uint64_t instances = 1);
  ValuesWriter(ValuesWriter&&) noexcept;
  ValuesWriter& operator=(ValuesWriter&&) noexcept;
  ~ValuesWriter();

  /// @throws InvalidArgument unless `chunk` follows the last one, and `values` are of its size.
  void append(const Mdp& chunk, const Values& values);
  void commit();

 private:
  std::unique_ptr<io::StateFile> file_;
};

}  // namespace rollcast
