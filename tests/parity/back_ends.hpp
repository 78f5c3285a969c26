#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/context.hpp>

namespace rollcast::test {

struct BackEnd {
  std::string name;
  ContextOptions options;

  friend std::ostream& operator<<(std::ostream& out, const BackEnd& b) { return out << b.name; }
};

/// The reference, each instruction set here on 1 and 2 threads, and CUDA in two launch shapes and
/// on two streams.
inline std::vector<BackEnd> back_ends() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): cudaStreamPerThread, without CUDA's headers.
  void* const own_stream = reinterpret_cast<void*>(2);
  std::vector<BackEnd> all{
      {"reference", {.backend = Backend::kReference}},
      {"cuda", {.backend = Backend::kCuda}},
      {"cuda_96", {.backend = Backend::kCuda, .stream = own_stream, .block_size = 96}}};
  for (const std::string& set : instruction_sets()) {
    for (const unsigned threads : {1, 2}) {
      all.push_back({"cpu_" + set + "_" + std::to_string(threads), {Backend::kCpu, threads, set}});
    }
  }
  return all;
}

/// A fixture for tests that run on each of back_ends().
class OnEveryBackEnd : public testing::TestWithParam<BackEnd> {
 protected:
  void SetUp() override {
    if (GetParam().options.backend == Backend::kCuda && !cuda_obstacle().empty()) {
      GTEST_SKIP() << "no GPU: " << cuda_obstacle();
    }
  }

  [[nodiscard]] static Context context() { return Context(GetParam().options); }
};

}  // namespace rollcast::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define ROLLCAST_ON_EVERY_BACK_END(suite)                                   \
  class suite : public test::OnEveryBackEnd {};                             \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(test::back_ends()), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
