#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include <rollcast/core/alias_row.hpp>
#include <rollcast/core/alias_view.hpp>

namespace rollcast::core {
namespace {

/// A table of one row, whose choice i has the code i x `spacing` and the payload i.
class Row {
 public:
  explicit Row(const std::vector<double>& probabilities, std::uint32_t extra_bits = 0,
               std::uint32_t spacing = 1)
      : size_(static_cast<std::uint32_t>(probabilities.size())),
        spacing_(spacing),
        bits_(bits_for(size_) + extra_bits),
        slot_words_(spacing > 1 ? kWideSlot : kNarrowSlot),
        slots_(slot_words_ << bits_) {
    AliasRowWriter writer(slots_.data(), slot_words_);
    for (std::uint32_t i = 0; i < size_; ++i) writer.add(probabilities[i], i * spacing, i);
    writer.finish(bits_);
  }

  [[nodiscard]] std::uint32_t draw(std::uint64_t word) const {
    const AliasView view{slots_.data(), nullptr, 1U << bits_, slot_words_, bits_};
    const Choice<std::uint32_t> choice = view.draw(0U, static_cast<std::uint32_t>(word));
    EXPECT_EQ(choice.payload * spacing_, choice.code);
    return choice.code / spacing_;
  }

  /// 0, 2^32, and every word in between at which the draw can change.
  [[nodiscard]] std::vector<std::uint64_t> boundaries() const {
    std::vector<std::uint64_t> words{1ULL << 32};
    for (std::uint64_t slot = 0; slot < 1U << bits_; ++slot) {
      words.push_back(slot << (32 - bits_));
      words.push_back(slots_[slot * slot_words_ + kLastOfFirst] + 1ULL);
    }
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    return words;
  }

  /// The exact share of all 2^32 words that each choice gets.
  [[nodiscard]] std::vector<double> law() const {
    std::vector<double> shares(size_);
    const std::vector<std::uint64_t> words = boundaries();
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      EXPECT_EQ(draw(words[i]), draw(words[i + 1] - 1));
      shares.at(draw(words[i])) += static_cast<double>(words[i + 1] - words[i]) * 0x1p-32;
    }
    return shares;
  }

 private:
  std::uint32_t size_;
  std::uint32_t spacing_;
  std::uint32_t bits_;
  std::uint32_t slot_words_;
  std::vector<std::uint32_t> slots_;
};

void expect_faithful(const std::vector<double>& probabilities, std::uint32_t spacing = 1) {
  const std::vector<double> law = Row(probabilities, 0, spacing).law();
  for (std::size_t i = 0; i < law.size(); ++i) {
    EXPECT_NEAR(law[i], probabilities[i], probabilities[i] == 0 ? 0 : 0x1.01p-31) << "choice " << i;
  }
}

std::vector<double> random_distribution(std::mt19937& engine) {
  std::vector<double> weights(1 + engine() % 70);
  for (double& weight : weights) {
    weight =
        engine() % 4 == 0 ? 0 : std::pow(static_cast<double>(engine()) * 0x1p-32, engine() % 9);
  }
  weights[engine() % weights.size()] += 0.5;
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

TEST(AliasRow, NoWordDrawsAChoiceOfProbabilityZero) {
  expect_faithful({0.5, 0, 0.5});
  expect_faithful({0, 1});
  expect_faithful({1, 0, 0});
  expect_faithful({1});
  std::vector<double> nineteenths(21, 1.0 / 19);
  nineteenths.front() = nineteenths.back() = 0;
  expect_faithful(nineteenths);
}

TEST(AliasRow, ResolvesEveryProbabilityToTwoToTheMinus31) {
  std::mt19937 engine(1);
  for (int i = 0; i < 300; ++i) expect_faithful(random_distribution(engine), i % 2 ? 1 : 100'003);
  expect_faithful({1e-9, 1 - 1e-9});
}

TEST(AliasRow, PaddingARowChangesNoDraw) {
  std::mt19937 engine(2);
  for (std::uint32_t i = 0; i < 60; ++i) {
    const std::vector<double> probabilities = random_distribution(engine);
    const Row tight(probabilities);
    const Row padded(probabilities, 1 + i % 3);
    for (const std::uint64_t word : padded.boundaries()) {
      ASSERT_EQ(padded.draw(word), tight.draw(word));
      ASSERT_EQ(padded.draw(word - 1), tight.draw(word - 1));
    }
  }
}

}  // namespace
}  // namespace rollcast::core
