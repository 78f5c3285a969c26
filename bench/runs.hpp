#pragma once

#include <cstdint>
#include <functional>

#include <rollcast/rollcast.hpp>

// Each of these prepares a kind of work at any size, and returns its timed part.
namespace rollcast::bench {

/// What one timed run did.
struct Done {
  std::uint64_t items = 0;
  double check = 0;  ///< A result that a peer doing the same work must agree with.
  std::uint64_t bytes = 0;
};

/// It returns once its results are ready.
using Run = std::function<Done()>;

struct Size {
  std::uint64_t envs;
  std::uint64_t steps;
};

[[nodiscard]] Mdp lake();
/// A full table, as the peers are given: nothing downstream knows that it is uniform.
[[nodiscard]] Policy uniform_table(const Mdp& mdp, std::uint32_t steps = 1);

[[nodiscard]] Run statistics(const Context& context, const Environment& environment,
                             const Policy& policy, Size size);
/// These three act uniformly.
[[nodiscard]] Run statistics(const Context& context, const Family& family, Size size);
[[nodiscard]] Run record(const Context& context, const Mdp& mdp, Size size);
[[nodiscard]] Run single_steps(const Context& context, const Mdp& mdp, Size size);

[[nodiscard]] Run episodes(const Context& context, const Mdp& mdp, std::uint64_t count);
[[nodiscard]] Run queries(const Context& context, const Mdp& mdp, std::uint64_t count);
/// The work is instances.
[[nodiscard]] Run solution(const Context& context, const Family& family);
[[nodiscard]] Run generation(const Context& context, const Family& family);
/// Ten rounds on the lake.
[[nodiscard]] Run imitation(const Context& context, Size size);
[[nodiscard]] Run bandit(const Context& context, const Bandit& problem, const Agent& agent,
                         Size size);
/// The time includes judging each run's last policy exactly.
[[nodiscard]] Run learning(const Context& context, const Mdp& mdp, const OnlineAgent& agent,
                           Size size);
[[nodiscard]] Run driving(const Context& context, Size size);

}  // namespace rollcast::bench
