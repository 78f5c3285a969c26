#pragma once

#include <rollcast/expert.hpp>
#include <rollcast/learner.hpp>

#include "common.hpp"

namespace rollcast::python {

using ExpertLike = Typed<
    "rollcast._core.Expert | rollcast._core.Policy | str | os.PathLike[str] | "
    "numpy.typing.ArrayLike | collections.abc.Callable[..., typing.Any]">;
using LearnerLike = Typed<
    "rollcast._core.Learner | collections.abc.Callable[[rollcast._core.Examples], typing.Any] | "
    "None">;

/// A function is taken for a stochastic expert, which is right for any.
[[nodiscard]] Expert expert_of(nb::handle given, const Mdp& tables);
/// None is a table.
[[nodiscard]] Learner learner_of(nb::handle given);

}  // namespace rollcast::python
