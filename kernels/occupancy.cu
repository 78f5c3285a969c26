#include <cstdint>

#include <rollcast/core/occupancy_task.hpp>
#include <rollcast/detail/for_each.cuh>

#include "task_kernels.cuh"

namespace rollcast::detail {

using Gather = core::Gather;
using Count = std::uint32_t;

template void cuda_advance(Engine&, const TaskLaunch<core::OccupancyTask>&);

template Count cuda_reduce(Engine&, Count, const core::PlaceStarts&, core::MassSum*);
template Count cuda_reduce(Engine&, Count, const core::Depart<Gather>&, core::Branching*);
template Count cuda_reduce(Engine&, Count, const core::Arrive<Gather>&, core::ArrivalSummary*);

template void cuda_for_each(Engine&, Count, const core::Clear<Gather>&);
template void cuda_for_each(Engine&, Count, const core::CountVisits&);

}  // namespace rollcast::detail
