#pragma once

#include <cstdint>

#include <rollcast/detail/engine.hpp>

// How CUDA runs the tasks of the core (see core::ValueTask). kernels/task_kernels.cuh defines it.
namespace rollcast::detail {

/// Advances each of some consecutive instances with a block of its own.
template <class Task>
struct TaskLaunch {
  Task task;
  std::uint32_t first_instance;
  std::uint32_t instances;
  std::uint32_t most_advances;
  bool resumes;                       ///< An earlier launch has filled the two arrays below.
  double* workspaces;                 ///< [instance - first_instance][task.workspace_size()]
  typename Task::Progress* progress;  ///< [instance - first_instance]
};

template <class Task>
void cuda_advance(Engine& engine, const TaskLaunch<Task>& launch);

inline constexpr std::uint32_t kMaxReduceParts = 1024;

/// Enqueues `work(i, summary)` for each i below `count`, which is above 0, on the whole GPU.
/// Returns how many `parts` will hold a summary, at most kMaxReduceParts.
template <class Work>
[[nodiscard]] std::uint32_t cuda_reduce(Engine& engine, std::uint32_t count, const Work& work,
                                        typename Work::Summary* parts);

}  // namespace rollcast::detail
