#include "cpu/host_engine.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include <rollcast/detail/learning_launch.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/error.hpp>

#include "cpu/host_memory.hpp"
#include "cpu/loops.hpp"
#include "cpu/parallel.hpp"
#include "cpu/visit_tables.hpp"

namespace rollcast::cpu {
namespace {

struct InstructionSet {
  const char* name;
  const Loops* loops;
  const AgentLoops* agents;
};

std::vector<InstructionSet> supported() {
  std::vector<InstructionSet> sets;
#ifdef ROLLCAST_X86_LOOPS
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (avx2 && avx512) sets.push_back({"avx512", &avx512::kLoops, &avx512_agents::kLoops});
  if (avx2) sets.push_back({"avx2", &avx2::kLoops, &avx2_agents::kLoops});
#endif
  sets.push_back({"scalar", &scalar::kLoops, &scalar::kAgentLoops});
  return sets;
}

class HostEngine final : public detail::Engine {
 public:
  HostEngine(unsigned threads, InstructionSet set) : threads_(threads), set_(set) {}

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
    return (std::uint64_t{set_.loops->lanes} << 22) * threads_;
  }

  void advance(const detail::RolloutLaunch& launch) override {
    const std::uint32_t lanes = set_.loops->lanes;
    const std::uint32_t envs = launch.batch.envs;
    const std::uint64_t work = std::uint64_t{envs} * (launch.steps + kStepsToOpenAndClose);
    const unsigned threads = work < kWorkToShare ? 1 : threads_;
    const std::size_t together = launch.dynamics.outcomes.distant ? 2 : 1;  // See advance_pairs.
    const std::size_t groups_per_piece =
        std::clamp<std::size_t>(envs / lanes / (4 * threads), together, kMaxPiece / lanes) /
        together * together;

    VisitTables visits(launch, threads);
    parallel_for(threads, envs, groups_per_piece * lanes, [&](std::size_t first, std::size_t last) {
      const auto begin = static_cast<std::uint32_t>(first);
      const auto end = static_cast<std::uint32_t>(last);
      const std::uint32_t tail = end - (end - begin) % lanes;
      const VisitTable table = visits.of_this_thread();
      if (begin < tail) set_.loops->advance(launch, {begin, tail}, table);
      if (tail < end) scalar::kLoops.advance(launch, {tail, end}, table);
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
                   loop.advance(
                       launch,
                       {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last)},
                       visits.of_this_thread());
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
    share_runs(launch, launch.who.envs, work, set_.agents->play, scalar::kAgentLoops.play);
  }

  void run(const detail::LearningLaunch& launch) override {
    const double work = 16.0 * launch.blocks * launch.batch.envs;
    share_runs(launch, launch.batch.envs, work, set_.agents->learn, scalar::kAgentLoops.learn);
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

  /// The runs that fill no group are a piece each, so that threads share them too.
  template <class Launch, class Loop>
  void share_runs(const Launch& launch, std::uint32_t runs, double work, Loop for_group,
                  Loop for_one) const {
    const std::uint32_t lanes = set_.loops->lanes;
    const std::uint32_t groups = runs / lanes;
    const unsigned threads = work < kWorkToShare ? 1 : threads_;
    parallel_for(threads, groups + runs % lanes, 1, [&](std::size_t piece, std::size_t /*end*/) {
      const auto number = static_cast<std::uint32_t>(piece);
      if (number < groups) return for_group(launch, {number * lanes, (number + 1) * lanes});
      const std::uint32_t alone = groups * lanes + number - groups;
      for_one(launch, {alone, alone + 1});
    });
  }

  /// Each thread takes the same share in every call, which is then still in its cache.
  template <class Launch, class Loop>
  detail::Refusals run(const Launch& launch, Loop Loops::* loop) const {
    constexpr std::uint32_t kSmallestShare = 4096;
    const std::uint32_t lanes = set_.loops->lanes;
    const std::uint32_t groups = launch.size() / lanes;
    const unsigned threads = std::clamp(launch.size() / kSmallestShare, 1U, threads_);
    const auto run_share = [&](std::uint64_t share) {
      const auto edge = [&](std::uint64_t i) {
        return static_cast<std::uint32_t>(groups * i / threads) * lanes;
      };
      return groups > 0 && (set_.loops->*loop)(launch, {edge(share), edge(share + 1)});
    };
    bool refused = groups * lanes < launch.size() &&
                   (scalar::kLoops.*loop)(launch, {groups * lanes, launch.size()});
    if (threads == 1) {
      refused = run_share(0) || refused;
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
