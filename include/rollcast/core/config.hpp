#pragma once

#ifdef __CUDACC__
#define ROLLCAST_HOST_DEVICE __host__ __device__
#else
#define ROLLCAST_HOST_DEVICE
#endif

/// Marks the functions of the core. They are always inlined, so that code built for one
/// instruction set is never linked into a caller built for another.
#define ROLLCAST_INLINE ROLLCAST_HOST_DEVICE inline __attribute__((always_inline))

/// On a GPU, an array stays in registers only if every index into it is a constant.
#ifdef __CUDA_ARCH__
#define ROLLCAST_UNROLL_ON_GPU _Pragma("unroll")
#else
#define ROLLCAST_UNROLL_ON_GPU
#endif
