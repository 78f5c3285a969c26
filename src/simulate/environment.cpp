#include <limits>
#include <utility>

#include <fmt/core.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/detail/own_loop.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/stand_in.hpp"

namespace rollcast {

Environment::Environment(Mdp mdp) : tables_(std::move(mdp)) {}

Environment::Environment(Mdp tables, std::shared_ptr<const detail::OwnLoop> loop)
    : tables_(std::move(tables)), loop_(std::move(loop)) {
  if (loop_ && loop_->facts().state_bytes > 0 && !tables_.horizon()) {
    throw InvalidArgument(
        "the environment is code, whose episodes may never end; expected a horizon");
  }
}

Environment Environment::with_horizon(std::optional<std::uint32_t> horizon) const {
  return {tables_.with_horizon(horizon), loop_};
}

Environment Environment::with_discount(double discount) const {
  return {tables_.with_discount(discount), loop_};
}

Mdp detail::stand_in(std::int64_t cells, std::int64_t actions, std::int64_t horizon) {
  const auto checked = [](const char* member, std::int64_t value, std::uint64_t most) {
    if (value > 0 && std::cmp_less_equal(value, most)) return static_cast<std::uint32_t>(value);
    throw InvalidArgument(
        fmt::format("the environment's {} is {}; expected 1 to {}", member, value, most));
  };
  ModelInfo info;
  info.shape.actions = checked("actions()", actions, kMaxRows);
  info.shape.states = checked("cells()", cells, kMaxRows / info.shape.actions);
  const std::uint32_t steps =
      checked("horizon()", horizon, std::numeric_limits<std::uint32_t>::max());
  return model::stand_in(std::move(info)).with_horizon(steps);
}

}  // namespace rollcast
