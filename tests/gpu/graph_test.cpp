// What needs a real stream, and so cannot run in the emulator.
#include <cstdint>
#include <span>
#include <vector>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <rollcast/rollcast.hpp>

namespace rollcast {
namespace {

// scripts/gpu-check runs the tests with "cuda" in their name.
TEST(Graphs, ReplayACapturedStepOn_cuda) {
  if (!cuda_obstacle().empty()) GTEST_SKIP() << "no GPU: " << cuda_obstacle();
  const Context gpu = Context::cuda(0, cudaStreamPerThread);
  const std::vector<std::uint32_t> actions(300, 2);
  const Buffer<std::uint32_t> on_device(gpu, std::span(actions));
  Stepper replayed(gpu, taxi().with_horizon(4), {actions.size()});
  Stepper twin(Context::reference(), taxi().with_horizon(4), {actions.size()});

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal), cudaSuccess);
  replayed.step(View<std::uint32_t>::on_device(on_device.data(), on_device.size()));
  ASSERT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&ready, graph, 0), cudaSuccess);

  for (int step = 0; step < 11; ++step) {
    ASSERT_EQ(cudaGraphLaunch(ready, cudaStreamPerThread), cudaSuccess);
    twin.step(actions);
  }
  EXPECT_EQ(replayed.save(), twin.save());
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace rollcast
