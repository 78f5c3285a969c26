#pragma once

#include <cstddef>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/detail/rollout_launch.hpp>

#include "device.cuh"
#include "scratch.cuh"

namespace rollcast::cuda {

/// Enqueues the launch on the device's stream.
void advance(const Device& device, const detail::RolloutLaunch& launch);

/// Waits for the stream.
core::Totals summarize(const Device& device, Scratch& scratch, const core::BatchView& batch);

}  // namespace rollcast::cuda
