#include <cstdint>

#include <rollcast/core/deep_sea.hpp>
#include <rollcast/core/generate.hpp>
#include <rollcast/core/lake.hpp>
#include <rollcast/core/random_mdps.hpp>
#include <rollcast/core/rooms.hpp>
#include <rollcast/detail/for_each.cuh>

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::GarnetRule>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::DirichletRule>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::DeepSeaRule>&);

template void cuda_for_each(Engine&, std::uint32_t, const core::DealLandmarks&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::DarkroomRule>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::KeyToDoorRule>&);

template void cuda_for_each(Engine&, std::uint32_t, const core::FindCrossings&);
template void cuda_for_each(Engine&, std::uint32_t, const core::DrawLakes&);
template void cuda_for_each(Engine&, std::uint32_t, const core::MeasureRows<core::LakeRule>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::LakeRule>&);

}  // namespace rollcast::detail
