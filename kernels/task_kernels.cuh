#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <rollcast/detail/device.cuh>
#include <rollcast/detail/task_launch.hpp>

#include "block_team.cuh"

namespace rollcast::cuda {

__device__ inline void copy_with_block(double* to, const double* from, std::size_t count) {
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from[i];
  __syncthreads();
}

/// A block for each instance. A staged workspace stays in shared memory, and is only written out
/// if the instance outlasts the launch.
template <class Task, bool kStaged>
__global__ void __launch_bounds__(BlockTeam::kMaxThreads, 2)
    advance_kernel(const __grid_constant__ detail::TaskLaunch<Task> launch) {
  typename Task::Progress progress;
  if (launch.resumes) progress = launch.progress[blockIdx.x];
  if (progress.done()) return;

  const std::size_t size = launch.task.workspace_size();
  double* kept = launch.workspaces + blockIdx.x * size;
  double* workspace =
      kStaged ? reinterpret_cast<double*>(shared_memory() + BlockTeam::kSharedBytes) : kept;
  if (kStaged && launch.resumes) copy_with_block(workspace, kept, size);
  for (std::uint32_t i = 0; i < launch.most_advances && !progress.done(); ++i) {
    launch.task.advance(BlockTeam{}, launch.first_instance + blockIdx.x, workspace, progress);
  }
  if (kStaged && !progress.done()) copy_with_block(kept, workspace, size);
  if (threadIdx.x == 0) launch.progress[blockIdx.x] = progress;
}

template <class Work>
__global__ void __launch_bounds__(BlockTeam::kMaxThreads, 2)
    reduce_kernel(const __grid_constant__ Work work, const std::uint32_t count,
                  typename Work::Summary* parts) {
  typename Work::Summary own;
  const std::uint32_t stride = gridDim.x * blockDim.x;
  for (std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    work(i, own);
  }
  own = BlockTeam::join(own);
  if (threadIdx.x == 0) parts[blockIdx.x] = own;
}

/// The user's choice, or else the whole warps that hold `wanted` threads, within the team's limit.
inline unsigned team_size(const Device& device, std::uint32_t wanted) {
  const unsigned size = device.block_size > 0 ? device.block_size : wanted;
  return (std::min(size, BlockTeam::kMaxThreads) + kWarp - 1) / kWarp * kWarp;
}

}  // namespace rollcast::cuda

template <class Task>
void rollcast::detail::cuda_advance(Engine& engine, const TaskLaunch<Task>& launch) {
  const cuda::Device& device = cuda::device_of(engine);
  const cuda::CurrentDevice current(device.number);
  const std::size_t staged_bytes =
      cuda::BlockTeam::kSharedBytes + launch.task.workspace_size() * sizeof(double);
  const bool staged = staged_bytes <= device.shared_bytes;
  const auto kernel = staged ? cuda::advance_kernel<Task, true> : cuda::advance_kernel<Task, false>;
  cuda::enqueue(device, "launch a solver", kernel,
                {launch.instances, cuda::team_size(device, launch.task.model.states),
                 staged ? staged_bytes : cuda::BlockTeam::kSharedBytes},
                launch);
}

template <class Work>
std::uint32_t rollcast::detail::cuda_reduce(Engine& engine, std::uint32_t count, const Work& work,
                                            typename Work::Summary* parts) {
  const cuda::Device& device = cuda::device_of(engine);
  const cuda::CurrentDevice current(device.number);
  // Small blocks spread a model with few states over every multiprocessor.
  const unsigned block = cuda::team_size(device, count / device.multiprocessors + 1);
  const unsigned blocks = std::min((count - 1) / block + 1, kMaxReduceParts);
  cuda::enqueue(device, "launch a sweep", cuda::reduce_kernel<Work>,
                {blocks, block, cuda::BlockTeam::kSharedBytes}, work, count, parts);
  return blocks;
}
