#include <cstdint>

#include <rollcast/core/generate.hpp>
#include <rollcast/core/random_mdps.hpp>

#include "for_each.cuh"

namespace rollcast::detail {

template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::GarnetRule>&);
template void cuda_for_each(Engine&, std::uint32_t, const core::FillRows<core::DirichletRule>&);

}  // namespace rollcast::detail
