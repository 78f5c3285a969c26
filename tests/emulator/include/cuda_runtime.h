// A stand-in for the CUDA Toolkit's header of this name, for tests only: kernels and their launch
// code compile with a C++ compiler and run on the CPU. See ../README.md.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

// The types and plain functions are declared by the toolkit's own header, and defined in ../src.
#include <cuda_runtime_api.h>

#include "emulator/builtins.hpp"
#include "emulator/hooks.hpp"
#include "emulator/launch.hpp"

template <class T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  *pointer = static_cast<T*>(memory);
  return status;
}

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  const std::tuple<Parameters...> copies(std::forward<Arguments>(arguments)...);
  std::apply([](const auto&... copy) { (emulator::check_argument(copy), ...); }, copies);
  return emulator::launch(*config, reinterpret_cast<const void*>(kernel),
                          [&] { std::apply(kernel, copies); });
}
