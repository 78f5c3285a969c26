#include <cstddef>
#include <cstdint>

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/remove.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <rollcast/detail/for_each.cuh>
#include <rollcast/detail/lesson_work.hpp>

#include "launches.cuh"
#include "thrust_policy.cuh"

namespace rollcast::cuda {
namespace {

struct TallyAt {
  const std::uint64_t* counts;

  __host__ __device__ detail::Tally operator()(std::uint32_t i) const { return {i, counts[i]}; }
};

struct IsCounted {
  __host__ __device__ bool operator()(const detail::Tally& tally) const { return tally.count > 0; }
};

}  // namespace

std::size_t find_tallies(const Device& device, const std::uint64_t* counts, std::size_t size,
                         detail::Tally* tallies) {
  const auto first =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), TallyAt{counts});
  const auto last = first + static_cast<std::ptrdiff_t>(size);
  return with_thrust(device, [&](const auto& policy) -> std::size_t {
    if (tallies == nullptr) return thrust::count_if(policy, first, last, IsCounted{});
    return thrust::copy_if(policy, first, last, tallies, IsCounted{}) - tallies;
  });
}

std::size_t keep_distinct(const Device& device, std::uint32_t* words, std::size_t count) {
  return with_thrust(device, [&](const auto& policy) -> std::size_t {
    std::uint32_t* end = thrust::remove(policy, words, words + count, detail::kNoWord);
    thrust::sort(policy, words, end);
    return thrust::unique(policy, words, end) - words;
  });
}

}  // namespace rollcast::cuda

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const FindQuestions&);
template void cuda_for_each(Engine&, std::uint32_t, const WriteAnswers&);

}  // namespace rollcast::detail
