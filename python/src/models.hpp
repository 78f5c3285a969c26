#pragma once

#include <string>
#include <vector>

#include <rollcast/environment.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/policy.hpp>

#include "common.hpp"

namespace rollcast::python {

/// Python's Mdp, which also remembers how to draw itself.
struct Model : Mdp {
  std::vector<std::string> grid;
  std::vector<std::string> action_symbols;
};

/// Python's MountainCar, which remembers how to pickle itself.
struct Car : Environment {
  MountainCarOptions options;
};

using World = Typed<"rollcast._core.Mdp | rollcast._core.MountainCar">;
using PolicyLike = Typed<
    "rollcast._core.Policy | str | os.PathLike[str] | numpy.typing.ArrayLike | "
    "collections.abc.Callable[..., typing.Any]">;

/// Refuses a stand-in, whose every value would be 0.
[[nodiscard]] Mdp with_dynamics(const Mdp& mdp);

[[nodiscard]] Environment environment_of(nb::handle world);

/// A Policy, "uniform", a file, an array or a function.
[[nodiscard]] Policy policy_of(nb::handle given, const Mdp& tables);

/// What was `given`, or else `usual`, rounded up to a multiple of the instances.
inline std::uint64_t shared(const std::optional<Count64>& given, std::uint64_t usual,
                            const Mdp& mdp) {
  return plain(given).value_or((usual + mdp.instances() - 1) / mdp.instances() * mdp.instances());
}

[[nodiscard]] std::vector<std::string> list_of(const Names& names, std::uint32_t count);

}  // namespace rollcast::python
