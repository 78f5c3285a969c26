#include "cpu/host_engine.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/detail/bandit_launch.hpp>
#include <rollcast/detail/learning_launch.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/detail/query_launch.hpp>
#include <rollcast/detail/step_launch.hpp>
#include <rollcast/error.hpp>

#include "cpu/host_memory.hpp"
#include "cpu/loops.hpp"
#include "cpu/parallel.hpp"
#include "cpu/visit_tables.hpp"

namespace rollcast::cpu {
namespace {

struct InstructionSet {
  const char* name;
  std::vector<const Loops*> loops;  ///< From the most lanes down to one.
  /// A group repeats its Beta trials until all have passed, so wide ones lose what they gain.
  std::uint32_t lanes_for_betas;

  [[nodiscard]] std::uint32_t lanes() const { return loops.front()->lanes; }

  /// Calls `run(loops, range)` on parts of `whole`, each with the most lanes that it fills.
  template <class Run>
  void split(core::Range whole, const Run& run, std::uint32_t most_lanes = ~0U) const {
    for (const Loops* each : loops) {
      if (each->lanes > std::min(whole.size(), most_lanes)) continue;
      const std::uint32_t end = whole.end - (whole.size() & (each->lanes - 1));
      run(*each, core::Range{std::exchange(whole.begin, end), end});
    }
  }
};

std::vector<InstructionSet> supported() {
  std::vector<InstructionSet> sets;
#ifdef ROLLCAST_X86_LOOPS
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
  std::vector all{&avx512::kLoops, &avx2::kLoops, &avx2_16::kLoops, &avx2_8::kLoops,
                  &scalar::kLoops};
#ifdef ROLLCAST_AVX2_TAILS
  all.back() = &avx2_1::kLoops;
#endif
  if (avx2 && avx512) sets.push_back({"avx512", all, 64});
  if (avx2) sets.push_back({"avx2", {all.begin() + 1, all.end()}, 16});
#endif
  sets.push_back({"scalar", {&scalar::kLoops}, 1});
  return sets;
}

core::Range range_of(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

class HostEngine final : public detail::Engine {
 public:
  HostEngine(unsigned threads, InstructionSet set) : threads_(threads), set_(std::move(set)) {}

  [[nodiscard]] std::string_view instruction_set() const { return set_.name; }

  [[nodiscard]] std::string description() const override {
    return fmt::format("{}, {} thread{}", set_.name, threads_, threads_ == 1 ? "" : "s");
  }
  [[nodiscard]] std::optional<int> device() const override { return std::nullopt; }
  [[nodiscard]] void* stream() const override { return nullptr; }

  [[nodiscard]] std::size_t memory_size() const override { return host_memory_size(); }
  [[nodiscard]] void* allocate(std::size_t bytes) override { return allocate_host(bytes); }
  void release(void* memory) noexcept override { std::free(memory); }

  void zero(void* memory, std::size_t bytes) override {
    parallel_for(threads_, bytes, std::size_t{2} << 20, [&](std::size_t begin, std::size_t end) {
      std::memset(static_cast<std::byte*>(memory) + begin, 0, end - begin);
    });
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void precede(void* /*stream*/) override {}
  void upload(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void synchronize() override {}

  [[nodiscard]] std::uint64_t work_per_launch() const override {
    return (std::uint64_t{set_.lanes()} << 22) * threads_;
  }

  void advance(const detail::RolloutLaunch& launch) override {
    const std::uint32_t lanes = set_.lanes();
    const std::uint32_t envs = launch.batch.envs;
    const std::uint64_t work = std::uint64_t{envs} * (launch.steps + kStepsToOpenAndClose);
    const unsigned threads = work < kWorkToShare ? 1 : threads_;
    const std::size_t together = launch.dynamics.outcomes.distant ? 2 : 1;  // See advance_pairs.
    // Several pieces a thread even out their loads, but a record needs long runs of environments.
    const unsigned pieces = launch.record.index_bytes > 0 ? threads : 4 * threads;
    const std::size_t groups_per_piece =
        std::clamp<std::size_t>((envs / lanes + pieces - 1) / pieces, together, kMaxPiece / lanes) /
        together * together;

    VisitTables visits(launch, threads);
    parallel_for(threads, envs, groups_per_piece * lanes, [&](std::size_t first, std::size_t last) {
      const VisitTable table = visits.of_this_thread();
      set_.split(range_of(first, last),
                 [&](const Loops& loops, core::Range part) { loops.advance(launch, part, table); });
    });
    visits.merge();
  }

  void advance(const detail::RolloutLaunch& launch, const detail::OwnLoop& loop) override {
    const std::uint32_t envs = launch.batch.envs;
    const std::uint64_t work = std::uint64_t{envs} * (launch.steps + 1) * detail::OwnLoop::kCost;
    const unsigned threads = work < kWorkToShare ? 1 : threads_;
    VisitTables visits(launch, threads);
    parallel_for(threads, envs, std::clamp<std::size_t>(envs / threads, 1, 64),
                 [&](std::size_t first, std::size_t last) {
                   loop.advance(launch, range_of(first, last), visits.of_this_thread());
                 });
    visits.merge();
  }

  detail::Refusals run(const detail::StepLaunch& launch) override {
    return run(launch, &Loops::step);
  }
  detail::Refusals run(const detail::QueryLaunch& launch) override {
    return run(launch, &Loops::query);
  }

  void run(const detail::BanditLaunch& launch) override {
    const double work = (launch.rounds + 1.0) * launch.who.envs * launch.layout.size / 64;
    const bool betas = launch.agent.kind == core::AgentKind::kBetaThompson;
    share_runs(launch, launch.who.envs, work, &Loops::play,
               betas ? set_.lanes_for_betas : set_.lanes());
  }

  void run(const detail::LearningLaunch& launch) override {
    const double work = 16.0 * launch.blocks * launch.batch.envs;
    share_runs(launch, launch.batch.envs, work, &Loops::learn, set_.lanes());
  }

  [[nodiscard]] core::Totals summarize(const core::BatchView& batch) override {
    std::vector<core::Totals> pieces((batch.envs + kMaxPiece - 1) / kMaxPiece);
    parallel_for(threads_, batch.envs, kMaxPiece, [&](std::size_t begin, std::size_t end) {
      core::Totals totals;
      for (auto env = static_cast<std::uint32_t>(begin); env < end; ++env) {
        totals = totals + batch.totals(env);
      }
      pieces[begin / kMaxPiece] = totals;
    });
    return std::accumulate(pieces.begin(), pieces.end(), core::Totals{});
  }

  [[nodiscard]] std::uint64_t sizes_to_offsets(std::uint32_t* sizes, std::size_t count) override {
    const std::uint64_t total =
        std::reduce(sizes, sizes + count, std::uint64_t{0}, std::plus<std::uint64_t>{});
    std::exclusive_scan(sizes, sizes + count, sizes, 0U);
    return total;
  }

  [[nodiscard]] std::uint32_t largest(const std::uint32_t* words, std::size_t count) override {
    return count > 0 ? std::ranges::max(std::span(words, count)) : 0;
  }

  std::size_t find_tallies(const std::uint64_t* counts, std::size_t size,
                           detail::Tally* tallies) override {
    if (tallies == nullptr) return size - std::count(counts, counts + size, 0U);
    std::size_t found = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (counts[i] > 0) tallies[found++] = {i, counts[i]};
    }
    return found;
  }

  [[nodiscard]] std::size_t keep_distinct(std::uint32_t* words, std::size_t count) override {
    std::uint32_t* end = std::remove(words, words + count, detail::kNoWord);
    std::sort(words, end);
    return std::unique(words, end) - words;
  }

 private:
  static constexpr std::size_t kMaxPiece = 1024;  ///< Environments that a thread takes at a time.
  static constexpr std::uint64_t kStepsToOpenAndClose = 16;
  static constexpr std::uint64_t kWorkToShare = 1U << 15;  ///< Less does not repay waking a thread.

  /// Each group of lanes is a piece, so that threads share the narrow ones too.
  template <class Launch, class Loop>
  void share_runs(const Launch& launch, std::uint32_t runs, double work, Loop Loops::* loop,
                  std::uint32_t most_lanes) const {
    const unsigned threads = work < kWorkToShare ? 1 : threads_;
    std::vector<std::pair<const Loops*, core::Range>> groups;
    const auto list = [&](const Loops& loops, core::Range part) {
      for (std::uint32_t run = part.begin; run < part.end; run += loops.lanes) {
        groups.emplace_back(&loops, core::Range{run, run + loops.lanes});
      }
    };
    set_.split({0, runs}, list, most_lanes);
    parallel_for(threads, groups.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
      (groups[i].first->*loop)(launch, groups[i].second);
    });
  }

  /// Each thread takes the same share in every call, which is then still in its cache.
  template <class Launch, class Loop>
  detail::Refusals run(const Launch& launch, Loop Loops::* loop) const {
    constexpr std::uint32_t kSmallestShare = 4096;  // Distant cores take as long to start and join.
    const std::uint32_t lanes = set_.lanes();
    const std::uint32_t groups = launch.size() / lanes;
    const unsigned threads = std::clamp(launch.size() / kSmallestShare, 1U, threads_);
    const auto run_share = [&](std::size_t share) {
      const auto edge = [&](std::size_t i) {
        return i == threads ? launch.size() : groups * i / threads * lanes;
      };
      bool refused = false;
      set_.split(range_of(edge(share), edge(share + 1)), [&](const Loops& loops, core::Range part) {
        refused = (loops.*loop)(launch, part) || refused;
      });
      return refused;
    };
    bool refused = false;
    if (threads == 1) {
      refused = run_share(0);
    } else {
#pragma omp parallel for schedule(static) num_threads(threads) reduction(|| : refused)
      for (unsigned share = 0; share < threads; ++share) refused = run_share(share) || refused;
    }
    return refused ? detail::Refusals::kSome : detail::Refusals::kNone;
  }

  unsigned threads_;
  InstructionSet set_;
};

}  // namespace

std::vector<std::string> supported_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : supported()) names.emplace_back(set.name);
  return names;
}

std::shared_ptr<detail::Engine> make_engine(unsigned threads, const std::string& instruction_set) {
  for (const InstructionSet& set : supported()) {
    if (instruction_set.empty() || instruction_set == set.name) {
      return std::make_shared<HostEngine>(threads, set);
    }
  }
  throw InvalidArgument(fmt::format("the instruction set is '{}'; this machine has {}",
                                    instruction_set,
                                    fmt::join(supported_instruction_sets(), ", ")));
}

std::shared_ptr<detail::Engine> make_reference_engine() { return make_engine(1, "scalar"); }

std::string_view instruction_set_of(const detail::Engine& engine) {
  return dynamic_cast<const HostEngine&>(engine).instruction_set();
}

}  // namespace rollcast::cpu
