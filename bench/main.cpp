#include <cstdio>
#include <exception>
#include <print>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <benchmark/benchmark.h>

#include <rollcast/context.hpp>

#include "summary.hpp"
#include "workloads.hpp"

namespace rollcast::bench {
namespace {

void measure(benchmark::State& state, const Run& run) {
  Done done = run();  // Warms the caches, and loads the kernels.
  for ([[maybe_unused]] auto iteration : state) done = run();
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(done.items));
  if (done.bytes > 0) {
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(done.bytes));
  }
  state.counters["check"] = done.check;
  state.counters["work"] = static_cast<double>(done.items);
}

/// The one workload whose tables are in memory.
struct Prepared {
  std::string name;
  Run run;
};

void add(const Workload& workload, const Context& context, Prepared* prepared) {
  const std::string name = workload.name + "/" + std::string(to_string(context.backend()));
  const auto body = [=](benchmark::State& state) {
    try {
      // Google Benchmark calls this several times, to find how many iterations it needs.
      if (prepared->name != name) {
        *prepared = {};
        *prepared = {name, workload.prepare(context)};
      }
      measure(state, prepared->run);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(benchmark::kMillisecond);
}

int run(int argc, char** argv) {
  std::uint64_t scale = 1;
  bool sweeps = false;
  ContextOptions options;
  CLI::App app("Times every workload on every back end. Also takes Google Benchmark's flags.");
  app.add_option("--scale", scale, "Multiplies each batch; 16 fills a large GPU");
  app.add_flag("--sweep", sweeps,
               "Times each feature over a range of sizes, without the reference");
  app.add_option("--threads", options.threads, "CPU threads (default: all)");
  app.add_option("--instruction_set", options.instruction_set, "Default: the fastest");
  app.add_option("--block_size", options.block_size, "CUDA threads a block (default: automatic)");
  app.allow_extras();
  CLI11_PARSE(app, argc, argv);
  benchmark::Initialize(&argc, argv);
  app.allow_extras(false);
  CLI11_PARSE(app, argc, argv);

  std::vector<Context> contexts;
  for (const Backend backend : {Backend::kReference, Backend::kCpu, Backend::kCuda}) {
    if (sweeps && backend == Backend::kReference) continue;
    const std::string name(to_string(backend));
    if (backend == Backend::kCuda && !cuda_obstacle().empty()) {
      benchmark::AddCustomContext(name, "not available: " + cuda_obstacle());
      continue;
    }
    options.backend = backend;
    benchmark::AddCustomContext(name, contexts.emplace_back(options).description());
  }
  Prepared prepared;
  for (const Workload& workload : sweeps ? sweep(scale) : workloads(scale)) {
    for (const Context& context : contexts) add(workload, context, &prepared);
  }
#ifdef ROLLCAST_HAS_CUDA
  if (cuda_obstacle().empty()) {
    for (const Workload& limit : device_limits()) add(limit, contexts.back(), &prepared);
  }
#endif

  SummaryReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return reporter.failed() ? 1 : 0;
}

}  // namespace
}  // namespace rollcast::bench

int main(int argc, char** argv) {
  try {
    return rollcast::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::println(stderr, "rollcast_bench: {}", error.what());
    return 1;
  }
}
