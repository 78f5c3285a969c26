// What only an emulator can stage: a GPU that fails in the middle of a call.
#include <cstddef>

#include <gmock/gmock.h>

#include <rollcast/rollcast.hpp>

#include "emulator/faults.hpp"

namespace rollcast::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::uint64_t imitate() {
  const Context context = Context::cuda();
  const Mdp lake = frozenlake().with_horizon(4);
  return dagger(context, lake, solve(context, lake).policy, {.rounds = 1, .envs = 8}).digest;
}

TEST(cudaFaults, AnyKernelThatFailsIsReported) {
  const int before = emulator::launches();
  const std::uint64_t digest = imitate();
  const int launches = emulator::launches() - before;
  ASSERT_GT(launches, 2);
  for (int sound = 0; sound < launches; ++sound) {
    const emulator::Fault fault(sound);
    EXPECT_THAT(imitate, ThrowsMessage<Error>(testing::MatchesRegex(
                             "CUDA failed to .*: an illegal memory access was encountered")));
  }
  EXPECT_EQ(imitate(), digest);
}

TEST(cudaFaults, AFullGpuIsReportedAndLeavesNothingBehind) {
  const std::uint64_t digest = imitate();
  bool fits = false;
  for (std::size_t bytes = 0; !fits; bytes += 1024) {
    const emulator::MemoryLimit limit(bytes);
    try {
      EXPECT_EQ(imitate(), digest);
      fits = bytes > 0;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("out of GPU memory"));
    }
    ASSERT_EQ(emulator::MemoryLimit::bytes_left(), bytes);
  }
}

}  // namespace
}  // namespace rollcast::test
