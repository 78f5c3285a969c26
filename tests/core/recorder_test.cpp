#include <cstddef>
#include <cstdint>
#include <memory>

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <rollcast/detail/observers.hpp>

namespace rollcast::detail {
namespace {

TEST(Recorder, WritesPastAnOffsetOfTwoToThe32) {
  constexpr std::uint32_t kEnvs = 1U << 20;
  constexpr std::uint32_t kStep = (1U << 12) + 1;
  constexpr std::size_t kSize = std::size_t{kStep + 1} * kEnvs;
  // Only the pages that are written take memory.
  constexpr std::size_t kBytes = 9 * kSize;
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) GTEST_SKIP() << "no room for a sparse record";
  const std::shared_ptr<void> owner(memory, [](void* mapped) { munmap(mapped, kBytes); });
  const auto array = [&](int i) { return static_cast<std::uint8_t*>(memory) + i * kSize; };

  RolloutLaunch launch{};
  launch.batch.envs = kEnvs;
  launch.record = {.index_bytes = 1,
                   .state = array(0),
                   .action = array(1),
                   .next_state = array(2),
                   .reward = reinterpret_cast<float*>(array(5)),
                   .terminated = array(3),
                   .truncated = array(4)};
  const core::Move<std::uint32_t> move{
      .action = 2, .next = {3, 0}, .reward = core::bits_as<std::uint32_t>(1.5F)};
  Recorder{}(launch, Observed<std::uint32_t>{kStep, 7, 0, 9, 0, false, 0, move, true, true, {}});

  constexpr std::size_t kAt = std::size_t{kStep} * kEnvs + 7;
  EXPECT_EQ(array(0)[kAt], 9);
  EXPECT_EQ(array(1)[kAt], 2);
  EXPECT_EQ(array(2)[kAt], 3);
  EXPECT_EQ(launch.record.truncated[kAt], 1);
  EXPECT_EQ(launch.record.reward[kAt], 1.5F);
}

}  // namespace
}  // namespace rollcast::detail
