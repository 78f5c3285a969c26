#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <rollcast/io/array_writer.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

// What the files that hold policies have in common.
namespace rollcast::io {

/// Stands for the action of a state that has none.
inline constexpr std::int32_t kNoAction = -1;

/// Calls `visit(state, at)` in the order of an array indexed [instance][step][state].
template <class Visit>
void for_each_state(PolicyShape shape, std::uint32_t states, const Visit& visit) {
  for (std::uint32_t instance = 0; instance < shape.instances; ++instance) {
    for (std::uint32_t step = 0; step < shape.steps; ++step) {
      for (std::uint32_t state = 0; state < states; ++state) visit(state, At{step, instance});
    }
  }
}

/// The actions that the table at `at` of a policy of some shape may have to choose from. A table
/// that serves all steps or instances has those of any. The model must outlive this.
class Choices {
 public:
  Choices(const Mdp& mdp, PolicyShape shape);

  [[nodiscard]] bool has(std::uint32_t state, std::uint32_t action, At at) const;
  [[nodiscard]] std::vector<std::uint32_t> in(std::uint32_t state, At at) const;

 private:
  std::optional<core::ModelView> model_;  ///< Unless every action is always available.
  std::uint32_t actions_;
  std::uint32_t steps_;  ///< This and the next are how many one table serves.
  std::uint32_t instances_;
};

/// Goes through what a policy does in a model that it fits. Both must outlive this.
class Acts {
 public:
  Acts(const Mdp& mdp, const Policy& policy);

  /// Calls `visit(action, probability)` for each action of a row of the table, lowest first.
  template <class Visit>
  void for_each(std::uint32_t row, At at, const Visit& visit) {
    const std::uint32_t rule = rules_.rule(at.instance, at.step, row);
    if (complete_ && rule < core::kMixtureBit) return visit(rule, 1.0);
    if (!model_) model_ = mdp_->view();
    const std::size_t first = typical_state_ ? std::size_t{*typical_state_} * model_->actions
                                             : model_->first_row(at.instance, at.step, row);
    rules_.for_each_action(rule, *model_, first, visit);
  }

 private:
  const Mdp* mdp_;
  core::PolicyView rules_;
  bool complete_;
  std::optional<std::uint32_t> typical_state_;  ///< Stands for all, to a policy that observes.
  std::optional<core::ModelView> model_;  ///< Once it is needed, since it may be on the device.
};

/// [instance][step][state], the lowest action that `policy` may take, or kNoAction.
[[nodiscard]] std::vector<std::int32_t> lowest_actions(const Mdp& mdp, const Policy& policy,
                                                       PolicyShape shape);

/// Appends to the array `action`, in the narrowest signed type that holds those of `mdp`.
void append_actions(ArrayWriter& arrays, const Mdp& mdp, std::span<const std::int32_t> actions,
                    const ArrayWriter::Shape& row_shape);

}  // namespace rollcast::io
