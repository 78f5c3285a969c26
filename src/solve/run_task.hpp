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

  /// The result of each instance. The host first offers them to `shortcut(instances, results,
  /// pace)`, which may say that it has dealt with the first few.
  template <class Shortcut>
  [[nodiscard]] std::vector<Result> run(const Shortcut& shortcut) const {
    std::vector<Result> results(instances());
    const Team team = team_for(*context_, instances(), effort_);
    if (team == Team::kWholeBackEnd) {
      const Pace pace{context_->threads(), reporter()};
      run_range(WholeTeam(*context_), {0, instances()}, results, shortcut, pace);
      context_->synchronize();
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
    return run(
        [](core::Range /*instances*/, Result* /*results*/, const Pace& /*pace*/) { return 0U; });
  }

 private:
  static constexpr std::uint64_t kMostWorkspaceDoubles = 1U << 25;
  /// In outcomes visited.
  static constexpr std::uint64_t kWorkBetweenReports = 1U << 28;
  static constexpr std::uint64_t kWorkPerPiece = 1U << 20;

  [[nodiscard]] std::uint32_t instances() const { return task_.model.instances; }

  [[nodiscard]] auto reporter() const {
    return [this, advances = std::uint64_t{0}](std::uint32_t instance, double fraction) mutable {
      if (++advances % (kWorkBetweenReports / effort_.outcomes + 1) != 0) return;
      context_->report((instance + fraction) / instances());
    };
  }

  template <class Shortcut>
  void run_on_threads(std::span<Result> results, const Shortcut& shortcut) const {
    const std::uint64_t threads = context_->threads();
    const std::uint64_t work = effort_.outcomes * effort_.sweeps;
    const std::uint64_t wave = std::max(kWorkBetweenReports / work, std::uint64_t{4}) * threads;
    const std::uint64_t grain = std::min(kWorkPerPiece / work, instances() / (4 * threads)) + 1;
    Pace pace;
    // A lone instance is on the calling thread, which may report.
    if (instances() == 1) pace.report = reporter();
    for (std::uint64_t first = 0; first < instances(); first += wave) {
      if (first > 0) context_->report(static_cast<double>(first) / instances());
      cpu::parallel_for(context_->threads(), std::min(wave, instances() - first), grain,
                        [&](std::size_t begin, std::size_t end) {
                          const core::Range range{static_cast<std::uint32_t>(first + begin),
                                                  static_cast<std::uint32_t>(first + end)};
                          run_range(core::SerialTeam{}, range, results, shortcut, pace);
                        });
    }
  }

  template <class Members, class Shortcut>
  void run_range(const Members& team, core::Range range, std::span<Result> results,
                 const Shortcut& shortcut, const Pace& pace) const {
    const Task task = task_;
    Buffer<double> workspace;
    for (; !range.empty(); ++range.begin) {
      range.begin += shortcut(range, results.data(), pace);
      if (range.empty()) break;
      if (workspace.size() == 0) workspace = {*context_, task.workspace_size()};
      Progress progress;
      while (!progress.done()) {
        if (pace.report) pace.report(range.begin, task.fraction(progress));
        task.advance(team, range.begin, workspace.data(), progress);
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
