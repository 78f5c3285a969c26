#include <utility>

#include <rollcast/detail/own_loop.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/error.hpp>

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

}  // namespace rollcast
