#include <cstdint>

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include "launches.cuh"

namespace rollcast::cuda {
namespace {

struct TotalsOf {
  core::BatchView batch;

  __host__ __device__ core::Totals operator()(std::uint32_t env) const { return batch.totals(env); }
};

struct Add {
  __host__ __device__ core::Totals operator()(const core::Totals& a, const core::Totals& b) const {
    return a + b;
  }
};

}  // namespace

core::Totals summarize([[maybe_unused]] const Device& device, [[maybe_unused]] Scratch& scratch,
                       const core::BatchView& batch) {
#ifdef __CUDACC__
  const auto policy = thrust::cuda::par(scratch).on(device.stream);
#else
  const emulator::DeviceAccess access;
  const auto policy = thrust::device;
#endif
  const thrust::counting_iterator<std::uint32_t> first(0);
  return thrust::transform_reduce(policy, first, first + batch.envs, TotalsOf{batch},
                                  core::Totals{}, Add{});
}

}  // namespace rollcast::cuda
