#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <rollcast/detail/device.cuh>

namespace rollcast::cuda {

/// A team (see core::SerialTeam) of the threads of one block. It keeps the first kSharedBytes of
/// shared memory for itself.
struct BlockTeam {
  /// More threads would leave each too few registers.
  static constexpr unsigned kMaxThreads = 256;
  static constexpr std::size_t kSummaryBytes = 48;
  static constexpr std::size_t kSharedBytes = kMaxThreads / kWarp * kSummaryBytes;

  template <class Work>
  __device__ void for_each(std::uint32_t count, const Work& work) const {
    for (std::uint32_t i = threadIdx.x; i < count; i += blockDim.x) work(i);
    __syncthreads();
  }

  template <class Work>
  [[nodiscard]] __device__ typename Work::Summary reduce(std::uint32_t count,
                                                         const Work& work) const {
    typename Work::Summary own;
    for (std::uint32_t i = threadIdx.x; i < count; i += blockDim.x) work(i, own);
    return join(own);
  }

  /// Every thread merges the same parts in the same order, so all take the same branches after it.
  template <class Summary>
  [[nodiscard]] __device__ static Summary join(Summary own) {
    static_assert(sizeof(Summary) <= kSummaryBytes);
    for (int lanes = kWarp / 2; lanes > 0; lanes /= 2) own.merge(of_other_lane(own, lanes));
    auto* of_warp = reinterpret_cast<Summary*>(shared_memory());
    if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = own;
    __syncthreads();
    Summary whole = of_warp[0];
    for (unsigned warp = 1; warp < blockDim.x / kWarp; ++warp) whole.merge(of_warp[warp]);
    __syncthreads();
    return whole;
  }

 private:
  template <class Summary>
  __device__ static Summary of_other_lane(Summary summary, int lane_mask) {
    std::uint64_t words[sizeof(Summary) / sizeof(std::uint64_t)];
    static_assert(sizeof words == sizeof summary);
    std::memcpy(words, &summary, sizeof summary);
    for (std::uint64_t& word : words) word = __shfl_xor_sync(~0U, word, lane_mask);
    std::memcpy(static_cast<void*>(&summary), words, sizeof summary);
    return summary;
  }
};

}  // namespace rollcast::cuda
