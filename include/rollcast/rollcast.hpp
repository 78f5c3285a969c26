#pragma once

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/dagger.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>
#include <rollcast/family.hpp>
#include <rollcast/io.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/mdp_builder.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/sampler.hpp>
#include <rollcast/simulate.hpp>
#include <rollcast/solve.hpp>
#include <rollcast/stepper.hpp>
#include <rollcast/trajectories.hpp>
#include <rollcast/view.hpp>
