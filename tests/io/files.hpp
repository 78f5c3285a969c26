#pragma once

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>

#include <rollcast/mdp.hpp>

namespace rollcast::test {

/// A fixture with an empty folder, which it removes afterwards.
class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "rollcast-XXXXXX";
    ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::filesystem::path path(std::string_view name) const { return folder_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view text) {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  [[nodiscard]] std::ptrdiff_t count_files() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::filesystem::path folder_;
};

inline std::vector<std::string> list(const Names& names, std::uint32_t count) {
  std::vector<std::string> all;
  all.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) all.push_back(names[i]);
  return all;
}

inline std::vector<std::string> states(const Mdp& mdp) {
  return list(mdp.state_names(), mdp.states());
}

inline std::vector<std::string> actions(const Mdp& mdp) {
  return list(mdp.action_names(), mdp.actions());
}

MATCHER_P(is_outcome_within, tolerance, "") {
  auto [actual, expected] = std::tuple<Outcome, Outcome>(arg);
  if (std::abs(actual.probability - expected.probability) > tolerance) return false;
  actual.probability = expected.probability;
  return actual == expected;
}

/// The same names, start and outcomes, with probabilities within `tolerance`.
inline void expect_same_tables(const Mdp& actual, const Mdp& expected, double tolerance = 0) {
  ASSERT_EQ(states(actual), states(expected));
  ASSERT_EQ(actions(actual), actions(expected));
  ASSERT_EQ(actual.steps(), expected.steps());
  EXPECT_THAT(actual.start(), testing::Pointwise(testing::DoubleNear(tolerance), expected.start()));
  for (std::uint32_t step = 0; step < actual.steps(); ++step) {
    for (std::uint32_t state = 0; state < actual.states(); ++state) {
      for (std::uint32_t action = 0; action < actual.actions(); ++action) {
        ASSERT_THAT(actual.outcomes(state, action, {.step = step}),
                    testing::Pointwise(is_outcome_within(tolerance),
                                       expected.outcomes(state, action, {.step = step})))
            << actual.describe(state, {.step = step}) << ", action " << action;
      }
    }
  }
}

}  // namespace rollcast::test
