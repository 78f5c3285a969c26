#include <cstdint>

#include <rollcast/core/action_tables.hpp>
#include <rollcast/core/value_task.hpp>
#include <rollcast/detail/for_each.cuh>

#include "task_kernels.cuh"

namespace rollcast::detail {

using BestAction = core::BestAction;
using PolicyAction = core::PolicyAction;
using Count = std::uint32_t;

template void cuda_advance(Engine&, const TaskLaunch<core::ValueTask<BestAction>>&);
template void cuda_advance(Engine&, const TaskLaunch<core::ValueTask<PolicyAction>>&);

template Count cuda_reduce(Engine&, Count, const core::SummarizeRows&, core::RowSummary*);
template Count cuda_reduce(Engine&, Count, const core::BackUp<BestAction>&, core::SweepSummary*);
template Count cuda_reduce(Engine&, Count, const core::BackUp<PolicyAction>&, core::SweepSummary*);
template Count cuda_reduce(Engine&, Count, const core::Follow<BestAction>&, core::Extent*);
template Count cuda_reduce(Engine&, Count, const core::Follow<PolicyAction>&, core::Extent*);
template Count cuda_reduce(Engine&, Count, const core::Track<BestAction>&, core::TrackedSummary*);
template Count cuda_reduce(Engine&, Count, const core::Track<PolicyAction>&, core::TrackedSummary*);
template Count cuda_reduce(Engine&, Count, const core::BoundStarts&, core::ErrorBound*);

template void cuda_for_each(Engine&, Count, const core::Follow<BestAction>&);
template void cuda_for_each(Engine&, Count, const core::Follow<PolicyAction>&);
template void cuda_for_each(Engine&, Count, const core::Shift&);
template void cuda_for_each(Engine&, Count, const core::Publish&);
template void cuda_for_each(Engine&, Count, const core::FillActionValues&);
template void cuda_for_each(Engine&, Count, const core::MarkOptimalActions&);

}  // namespace rollcast::detail
