#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/auto_reset.hpp>
#include <rollcast/core/config.hpp>
#include <rollcast/core/dynamics.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/core/random.hpp>
#include <rollcast/detail/stepper_view.hpp>

// What a stepper does between steps, to one environment at a time.
namespace rollcast::detail {

/// Sets the clock, and works out what steps take for granted. The state must be there already.
struct OpenEnvironment {
  StepperView batch;
  std::uint64_t clock;

  ROLLCAST_INLINE void operator()(std::uint32_t env) const {
    const auto stream =
        core::Stream<std::uint32_t>::open(batch.key, 0, batch.who.identity(env).words());
    batch.keep(batch.origin, env, stream.origin);
    batch.keep(batch.words, env,
               stream.block(batch.key, clock / core::kStepsPerBlock, core::Purpose::kOutcome));
    batch.clock[env] = clock;
    batch.instance[env] = env / batch.who.replicas;
    batch.frozen[env] = 0;
    batch.forget_last_step(env);
  }
};

struct ResetEnvironment {
  StepperView batch;
  const std::uint8_t* mask;  ///< Null takes them all.

  ROLLCAST_INLINE void operator()(std::uint32_t env) const {
    if ((mask != nullptr && mask[env] == 0) || batch.frozen[env] != 0) return;
    const core::Dynamics& dynamics = batch.dynamics;
    const std::uint64_t number = batch.resets[env]++;
    const std::uint32_t word =
        dynamics.draws_starts()
            ? batch.block<std::uint32_t>(env, number, core::Purpose::kFirstState).word[0]
            : 0;
    const auto start = dynamics.start<false>(dynamics.instance(batch.instance[env]), word);
    batch.state[env] = start.state;
    if (dynamics.observed) batch.observation[env] = start.observation;
    batch.age[env] = 0;
    batch.forget_last_step(env);
  }
};

struct WriteActionMask {
  StepperView batch;
  core::ModelView model;
  std::uint8_t* mask;

  ROLLCAST_INLINE void operator()(std::uint32_t env) const {
    const bool over = batch.age[env] == core::kEndedAge;
    const bool ignored = batch.auto_reset == core::AutoReset::kNextStep;
    const std::size_t first =
        model.first_row(batch.instance[env], over ? 0 : batch.age[env], batch.state[env]);
    std::uint8_t* to = mask + std::size_t{env} * model.actions;
    for (std::uint32_t action = 0; action < model.actions; ++action) {
      to[action] = (over ? ignored : model.available(first + action)) ? 1 : 0;
    }
  }
};

}  // namespace rollcast::detail
