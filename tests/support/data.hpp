#pragma once

#include <cstdlib>
#include <filesystem>

#include <gtest/gtest.h>

namespace rollcast::test {

/// A fixture for tests on the reference models in the folder that ROLLCAST_DATA names.
class ReferenceData : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("ROLLCAST_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "ROLLCAST_DATA is not set";
    folder_ = folder;
  }

  [[nodiscard]] std::filesystem::path data(const std::filesystem::path& name) const {
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace rollcast::test
