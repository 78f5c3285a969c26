#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/team.hpp>
#include <rollcast/detail/task_launch.hpp>

#include "cpu/parallel.hpp"
#include "solve/mirror.hpp"
#include "solve/request.hpp"
#include "solve/whole_team.hpp"

namespace rollcast::exact {

/// Gives the instances of a task (see core::ValueTask) to the teams that suit a back end.
template <class Task>
class TaskRunner {
 public:
  using Progress = typename Task::Progress;
  using Result = decltype(Progress::result);

  /// `context` is not `auto`, and holds the task's arrays.
  TaskRunner(const Context& context, const Task& task, const Effort& effort)
      : context_(&context), task_(task), effort_(effort) {}

  /// The result of each instance. A host thread that takes whole instances first offers them to
  /// `shortcut(instances, results)`, which may say that it has dealt with the first few.
  template <class Shortcut>
  [[nodiscard]] std::vector<Result> run(const Shortcut& shortcut) const {
    std::vector<Result> results(instances());
    const Team team = team_for(*context_, instances(), effort_);
    if (team == Team::kWholeBackEnd) {
      run_one_by_one(results);
#ifdef ROLLCAST_HAS_CUDA
    } else if (team == Team::kBlock) {
      run_on_blocks(results);
#endif
    } else {
      run_on_threads(results, shortcut);
    }
    return results;
  }

  [[nodiscard]] std::vector<Result> run() const {
    return run([](core::Range /*instances*/, Result* /*results*/) { return 0U; });
  }

 private:
  static constexpr std::uint64_t kMostWorkspaceDoubles = 1U << 25;
  /// In outcomes visited.
  static constexpr std::uint64_t kWorkBetweenReports = 1U << 28;
  static constexpr std::uint64_t kWorkPerPiece = 1U << 20;

  [[nodiscard]] std::uint32_t instances() const { return task_.model.instances; }

  void report_now_and_then(std::uint64_t advances, double fraction) const {
    if (advances % (kWorkBetweenReports / effort_.outcomes + 1) == 0) context_->report(fraction);
  }

  void run_one_by_one(std::span<Result> results) const {
    const WholeTeam team(*context_);
    Buffer<double> workspace(*context_, task_.workspace_size());
    std::uint64_t advances = 0;
    for (std::uint32_t instance = 0; instance < instances(); ++instance) {
      Progress progress;
      while (!progress.done()) {
        report_now_and_then(++advances, (instance + task_.fraction(progress)) / instances());
        task_.advance(team, instance, workspace.data(), progress);
      }
      results[instance] = progress.result;
    }
    context_->synchronize();
  }

  template <class Shortcut>
  void run_on_threads(std::span<Result> results, const Shortcut& shortcut) const {
    const std::uint64_t threads = context_->threads();
    const std::uint64_t work = effort_.outcomes * effort_.sweeps;
    const std::uint64_t wave = std::max(kWorkBetweenReports / work, std::uint64_t{4}) * threads;
    const std::uint64_t grain = std::min(kWorkPerPiece / work, instances() / (4 * threads)) + 1;
    for (std::uint64_t first = 0; first < instances(); first += wave) {
      if (first > 0) context_->report(static_cast<double>(first) / instances());
      cpu::parallel_for(context_->threads(), std::min(wave, instances() - first), grain,
                        [&](std::size_t begin, std::size_t end) {
                          run_on_this_thread({static_cast<std::uint32_t>(first + begin),
                                              static_cast<std::uint32_t>(first + end)},
                                             results, shortcut);
                        });
    }
  }

  template <class Shortcut>
  void run_on_this_thread(core::Range range, std::span<Result> results,
                          const Shortcut& shortcut) const {
    const Task task = task_;
    Buffer<double> workspace(*context_, task.workspace_size());
    // A lone instance is on the calling thread, which may report.
    const bool reports_within =
        instances() == 1 && effort_.outcomes * effort_.sweeps > 8 * kWorkBetweenReports;
    std::uint64_t advances = 0;
    for (; !range.empty(); ++range.begin) {
      if (!reports_within) range.begin += shortcut(range, results.data());
      if (range.empty()) break;
      Progress progress;
      while (!progress.done()) {
        if (reports_within) report_now_and_then(++advances, task.fraction(progress));
        task.advance(core::SerialTeam{}, range.begin, workspace.data(), progress);
      }
      results[range.begin] = progress.result;
    }
  }

  /// Waves of instances take turns, each in as many launches as keep every launch short.
  void run_on_blocks(std::span<Result> results) const {
    // A block is no faster for having few states, and an advance waits at a few barriers.
    const std::uint64_t work_per_advance =
        std::max(effort_.outcomes, 32 * effort_.outcomes / task_.model.states) + 4096;
    const std::uint64_t block_advances = context_->engine()->work_per_launch() / work_per_advance;
    const std::uint64_t wave =
        std::clamp<std::uint64_t>(std::min(std::max(block_advances / 32, kManyBlocks),
                                           kMostWorkspaceDoubles / task_.workspace_size()),
                                  1, instances());
    Buffer<double> workspaces(*context_, wave * task_.workspace_size());
    std::vector<Progress> progress(wave);
    Mirror<Progress> on_device(*context_, progress);
    detail::TaskLaunch<Task> launch{.task = task_,
                                    .most_advances = static_cast<std::uint32_t>(
                                        block_advances / std::max(wave, kManyBlocks) + 1),
                                    .workspaces = workspaces.data(),
                                    .progress = on_device.data()};
    for (std::uint32_t first = 0; first < instances(); first += launch.instances) {
      launch.first_instance = first;
      launch.instances = std::min(static_cast<std::uint32_t>(wave), instances() - first);
      launch.resumes = false;
      const auto running = std::span(progress).first(launch.instances);
      for (double fraction = 0;; launch.resumes = true) {
        if (first > 0 || launch.resumes) {
          context_->report((first + fraction * launch.instances) / instances());
        }
        detail::cuda_advance(*context_->engine(), launch);
        on_device.download();
        const auto unfinished = std::ranges::find(running, false, &Progress::done);
        if (unfinished == running.end()) break;
        fraction = task_.fraction(*unfinished);
      }
      std::ranges::transform(running, &results[first], &Progress::result);
    }
  }

  const Context* context_;
  Task task_;
  Effort effort_;
};

}  // namespace rollcast::exact
