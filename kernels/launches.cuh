#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/core/batch_view.hpp>
#include <rollcast/detail/device.cuh>
#include <rollcast/detail/engine.hpp>
#include <rollcast/detail/rollout_launch.hpp>

namespace rollcast::cuda {

/// These enqueue the launch on the device's stream.
void advance(const Device& device, const detail::RolloutLaunch& launch);
void run(detail::Engine& engine, const detail::StepLaunch& launch);
void run(detail::Engine& engine, const detail::QueryLaunch& launch);
void run(const Device& device, const detail::BanditLaunch& launch);
void run(detail::Engine& engine, const detail::LearningLaunch& launch);

/// Does nothing. A static library would drop a kernel's file if nothing called into it.
void link_mountaincar();

/// These wait for what they return. detail::Engine says what they do.
core::Totals summarize(const Device& device, const core::BatchView& batch);
std::uint64_t sizes_to_offsets(const Device& device, std::uint32_t* sizes, std::size_t count);
std::uint32_t largest(const Device& device, const std::uint32_t* words, std::size_t count);
std::size_t find_tallies(const Device& device, const std::uint64_t* counts, std::size_t size,
                         detail::Tally* tallies);
std::size_t keep_distinct(const Device& device, std::uint32_t* words, std::size_t count);

}  // namespace rollcast::cuda
