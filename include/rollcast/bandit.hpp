#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/built_in.hpp>
#include <rollcast/names.hpp>

namespace rollcast {

/// A bandit problem. Each run draws its own `means`, `features` or `theta` in place of one that is
/// empty. Numbers are used as float32. The fields are checked when it is played.
struct Bandit {
  static constexpr std::uint32_t kNewEachRound = 0;

  std::uint32_t arms = 10;
  std::uint32_t contexts = 1;
  /// The contexts of the rounds, over and over. Without it they are uniformly random.
  std::vector<std::uint32_t> sequence;
  /// Rewards are their means plus Gaussian noise of this size. Without it they are Bernoulli.
  std::optional<double> deviation;
  /// [context][arm]. Drawn, they are U(0, 1) for Bernoulli rewards and N(0, 1) for Gaussian ones.
  std::vector<double> means;

  std::uint32_t dimension = 0;
  /// Each arm has features, and its mean is theta times them. Otherwise any are the context's.
  bool linear = false;
  /// [context][arm][feature] or [context][feature]. Drawn, they are N(0, 1 / dimension).
  std::vector<double> features;
  std::vector<double> theta;  ///< Drawn, it is a random unit vector.

  Names arm_names;

  /// A linear bandit whose arms keep their features, with noise of 0.1.
  [[nodiscard]] static Bandit with_fixed_features(std::uint32_t arms, std::uint32_t dimension);
  /// The same with new features in every round.
  [[nodiscard]] static Bandit with_new_features(std::uint32_t arms, std::uint32_t dimension);

  /// Each row of `features` is a context, which pays 1 for the arm of its label. The features are
  /// standardised, given a constant one at the end, and scaled to a mean squared length of 1.
  [[nodiscard]] static Bandit classification(std::span<const double> features,
                                             std::span<const std::uint32_t> labels,
                                             std::uint32_t classes);

  /// @throws InvalidArgument, naming the field, unless all of them fit together.
  void check() const;

  /// The exact mean reward of a round, for one arm or for one in each context.
  /// @throws InvalidArgument if the means are drawn.
  [[nodiscard]] double value_of(std::span<const std::uint32_t> policy) const;
};

/// Bandit::classification of a CSV. Every titled column but `label` and the `ignored` is a feature.
[[nodiscard]] Bandit load_classification(const std::filesystem::path& path,
                                         std::string_view label = "label",
                                         const std::vector<std::string>& ignored = {});

/// Reads `name` or `name:key=value,key=value`, such as `bernoulli:means=0.9/0.6`.
/// @throws InvalidArgument that lists what exists, for an unknown name, key or value.
[[nodiscard]] Bandit open_bandit(std::string_view spec);
[[nodiscard]] std::vector<BuiltIn> built_in_bandits();

}  // namespace rollcast
