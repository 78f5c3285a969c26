#include "errors.hpp"

#include <cstdio>
#include <cstdlib>
#include <print>
#include <utility>

#include <cuda_runtime.h>

namespace {
cudaError_t last_error = cudaSuccess;
}  // namespace

void emulator::die(const char* message) {
  std::println(stderr, "CUDA emulator: {}", message);
  std::abort();
}

cudaError_t emulator::fail(cudaError_t error) { return last_error = error; }

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorIllegalAddress:
      return "an illegal memory access was encountered";
    default:
      return "an error that the emulator never returns";
  }
}
