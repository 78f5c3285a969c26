#pragma once

#include <cuda_runtime_api.h>

namespace emulator {

/// For what CUDA leaves undefined or the emulator cannot run: prints `message` and aborts.
[[noreturn]] void die(const char* message);

/// For what CUDA reports: keeps `error` for cudaGetLastError and returns it.
cudaError_t fail(cudaError_t error);

}  // namespace emulator
