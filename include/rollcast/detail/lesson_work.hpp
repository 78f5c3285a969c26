#pragma once

#include <cstdint>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/teacher.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/rollout_launch.hpp>

// What happens between the steps of a rollout whose expert is a function on the host.
namespace rollcast::detail {

/// For each environment, the (instance, step, state) that the expert must be asked about.
struct FindQuestions {
  core::BatchView batch;
  Quota quota;
  std::uint32_t per_instance;
  std::uint32_t per_step;
  const std::uint32_t* known;  ///< The labels so far; null if they are no answer a second time.
  std::uint32_t* questions;    ///< kNoWord where there is none.

  ROLLCAST_INLINE void operator()(std::uint32_t env) const {
    const std::uint32_t cell =
        batch.instance_of(env) * per_instance + batch.age[env] * per_step + batch.state[env];
    const bool plays = !quota.set() || batch.episodes[env] < quota.of(env % batch.replicas);
    const bool asks = plays && (known == nullptr || known[cell] == core::kUnlabelled);
    questions[env] = asks ? cell : kNoWord;
  }
};

/// For each answer, its place in a table.
struct WriteAnswers {
  const std::uint32_t* questions;
  const std::uint32_t* answers;
  std::uint32_t* known;

  ROLLCAST_INLINE void operator()(std::uint32_t i) const { known[questions[i]] = answers[i]; }
};

}  // namespace rollcast::detail
