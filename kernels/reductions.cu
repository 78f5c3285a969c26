#include <cstdint>

#include <cuda/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include "launches.cuh"
#include "thrust_policy.cuh"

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

core::Totals summarize(const Device& device, const core::BatchView& batch) {
  const thrust::counting_iterator<std::uint32_t> first(0);
  return with_thrust(device, [&](const auto& policy) {
    return thrust::transform_reduce(policy, first, first + batch.envs, TotalsOf{batch},
                                    core::Totals{}, Add{});
  });
}

std::uint64_t sizes_to_offsets(const Device& device, std::uint32_t* sizes, std::size_t count) {
  return with_thrust(device, [&](const auto& policy) {
    const std::uint64_t total = thrust::reduce(policy, sizes, sizes + count, std::uint64_t{0});
    thrust::exclusive_scan(policy, sizes, sizes + count, sizes, 0U);
    return total;
  });
}

std::uint32_t largest(const Device& device, const std::uint32_t* words, std::size_t count) {
  return with_thrust(device, [&](const auto& policy) {
    return thrust::reduce(policy, words, words + count, 0U, ::cuda::maximum<std::uint32_t>{});
  });
}

}  // namespace rollcast::cuda
