#pragma once

#ifdef __CUDACC__
#define ROLLCAST_HOST_DEVICE __host__ __device__
#else
#define ROLLCAST_HOST_DEVICE
#endif

/// Marks the functions of the core. They are always inlined, so that code built for one
/// instruction set is never linked into a caller built for another.
#define ROLLCAST_INLINE ROLLCAST_HOST_DEVICE inline __attribute__((always_inline))

/// For the loop that follows.
#if defined(__CUDA_ARCH__)
#define ROLLCAST_UNROLL _Pragma("unroll")
#define ROLLCAST_DO_NOT_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define ROLLCAST_UNROLL
#define ROLLCAST_DO_NOT_UNROLL
#else
#define ROLLCAST_UNROLL _Pragma("GCC unroll 16")
#define ROLLCAST_DO_NOT_UNROLL _Pragma("GCC unroll 1")
#endif
