#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <rollcast/context.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/names.hpp>

namespace rollcast {

/// One term of the joint distribution p(s', r | s, a).
struct Outcome {
  double probability = 1;
  std::uint32_t next_state = 0;
  double reward = 0;
  bool terminal = false;          ///< The reward is paid, and nothing follows.
  float deviation = 0;            ///< Of Gaussian noise that is added to the reward.
  std::uint32_t observation = 0;  ///< What the agent then sees, in a model with observations.

  bool operator==(const Outcome&) const = default;
};

/// Picks one table of a model or a policy. A dimension that it does not have is ignored.
struct At {
  std::uint32_t step = 0;
  std::uint32_t instance = 0;
};

namespace detail {
class ModelData;
}

/// An immutable tabular MDP, or a batch of instances with the same sizes. Copies share the tables.
/// Make one with MdpBuilder, `load_mdp` or the built-ins of <rollcast/envs.hpp>.
class Mdp {
 public:
  explicit Mdp(std::shared_ptr<const detail::ModelData> data);

  /// A batch of the instances of `models`, numbered from 0.
  /// @throws InvalidArgument unless they share their sizes, names, horizon and discount.
  [[nodiscard]] static Mdp stack(std::span<const Mdp> models);

  /// A copy of some instances. They keep their numbers, and so their random draws.
  [[nodiscard]] Mdp slice(std::uint32_t first, std::uint32_t count = 1) const;

  [[nodiscard]] std::uint32_t states() const;
  [[nodiscard]] std::uint32_t actions() const;
  /// 0 if agents see the state.
  [[nodiscard]] std::uint32_t observations() const;
  [[nodiscard]] std::uint32_t instances() const;
  /// The number that instance 0 has in the family or batch that it was taken from.
  [[nodiscard]] std::uint64_t first_instance() const;
  /// The number of steps with tables of their own; 1 if the tables do not depend on the step.
  [[nodiscard]] std::uint32_t steps() const;
  [[nodiscard]] std::size_t outcome_count() const;

  /// The number of steps after which an episode is truncated.
  [[nodiscard]] std::optional<std::uint32_t> horizon() const { return horizon_; }
  /// 1 means no discount.
  [[nodiscard]] double discount() const { return discount_; }

  /// @throws InvalidArgument if `horizon` is 0, or outlasts tables that depend on the step.
  [[nodiscard]] Mdp with_horizon(std::optional<std::uint32_t> horizon) const;
  /// @throws InvalidArgument unless `discount` is from 0 to 1.
  [[nodiscard]] Mdp with_discount(double discount) const;

  [[nodiscard]] bool available(std::uint32_t state, std::uint32_t action, At at = {}) const;
  /// Ordered by next state, then reward. Empty if the action is unavailable.
  [[nodiscard]] std::vector<Outcome> outcomes(std::uint32_t state, std::uint32_t action,
                                              At at = {}) const;
  /// The probability of starting in each state.
  [[nodiscard]] std::vector<double> start(std::uint32_t instance = 0) const;

  /// Whether it has states and actions to make policies for, and no true dynamics.
  [[nodiscard]] bool stands_in() const;

  [[nodiscard]] const Names& state_names() const;
  [[nodiscard]] const Names& action_names() const;
  [[nodiscard]] const Names& observation_names() const;
  /// "state s1", with the step and the instance where there are several: a place for a message.
  [[nodiscard]] std::string describe(std::uint32_t state, At at = {}) const;

  /// The tables in the memory of the host, or of a back end. They are copied there on first use,
  /// and valid while any copy of this model lives.
  [[nodiscard]] core::ModelView view() const;
  [[nodiscard]] core::ModelView view(const Context& context) const;

  [[nodiscard]] const detail::ModelData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::ModelData> data_;
  std::optional<std::uint32_t> horizon_;
  double discount_ = 1;
};

}  // namespace rollcast
