#include <cstdint>

#include <rollcast/core/alias_sources.hpp>
#include <rollcast/core/packing.hpp>
#include <rollcast/detail/for_each.cuh>

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const core::CountSlots<core::OutcomeSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteSlots<core::OutcomeSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::CountSlots<core::FoldedSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteSlots<core::FoldedSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::CountSlots<core::StartSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteSlots<core::StartSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::CountSlots<core::MixtureSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteSlots<core::MixtureSource>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteDetails&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteRules&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FindLargestReward&);
template void cuda_for_each(Engine&, std::uint32_t, const core::WriteInstances&);

}  // namespace rollcast::detail
