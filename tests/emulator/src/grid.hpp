#pragma once

#include <functional>

#include <cuda_runtime_api.h>

namespace emulator {

/// Runs the blocks one after another, each of their threads as a fiber.
void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread_body);

}  // namespace emulator
