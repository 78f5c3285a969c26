#include <limits>
#include <utility>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp.hpp>

#include "model/checks.hpp"

namespace rollcast {
namespace {

core::Range checked_outcomes(const core::ModelView& model, std::uint32_t state,
                             std::uint32_t action, At at) {
  model::check_index("state", state, model.states);
  model::check_index("action", action, model.actions);
  model::check_index("instance", at.instance, model.instances);
  if (model.steps > 1) model::check_index("step", at.step, model.steps);
  return model.outcomes(model.first_row(at.instance, at.step, state) + action);
}

}  // namespace

Mdp::Mdp(std::shared_ptr<const detail::ModelData> data) : data_(std::move(data)) {
  if (steps() > 1) horizon_ = steps();
}

std::uint32_t Mdp::states() const { return data_->info().shape.states; }
std::uint32_t Mdp::actions() const { return data_->info().shape.actions; }
std::uint32_t Mdp::instances() const { return data_->info().shape.instances; }
std::uint32_t Mdp::steps() const { return data_->info().shape.steps; }
std::uint32_t Mdp::observations() const { return data_->info().shape.observations; }
std::uint64_t Mdp::first_instance() const { return data_->info().shape.first_instance; }
std::size_t Mdp::outcome_count() const { return data_->outcome_count(); }
bool Mdp::stands_in() const { return data_->info().stands_in; }
const Names& Mdp::state_names() const { return data_->info().state_names; }
const Names& Mdp::action_names() const { return data_->info().action_names; }
const Names& Mdp::observation_names() const { return data_->info().observation_names; }

Mdp Mdp::with_horizon(std::optional<std::uint32_t> horizon) const {
  if (horizon) {
    model::check_range("the horizon", *horizon, 1, std::numeric_limits<std::uint32_t>::max());
  }
  if (steps() > 1 && (!horizon || *horizon > steps())) {
    throw InvalidArgument(fmt::format(
        "the model has tables for {0} steps, so it needs a horizon of at most {0}", steps()));
  }
  Mdp changed = *this;
  changed.horizon_ = horizon;
  return changed;
}

Mdp Mdp::with_discount(double discount) const {
  model::check_chance("the discount", discount);
  Mdp changed = *this;
  changed.discount_ = discount;
  return changed;
}

bool Mdp::available(std::uint32_t state, std::uint32_t action, At at) const {
  return !checked_outcomes(view(), state, action, at).empty();
}

std::vector<Outcome> Mdp::outcomes(std::uint32_t state, std::uint32_t action, At at) const {
  const core::ModelView model = view();
  const core::Range row = checked_outcomes(model, state, action, at);
  std::vector<Outcome> list;
  list.reserve(row.size());
  for (std::uint32_t i = row.begin; i < row.end; ++i) {
    list.push_back({model.probability[i], model.next_state(i), model.reward[i], model.terminal(i),
                    model.deviation != nullptr ? model.deviation[i] : 0,
                    model.observation != nullptr ? model.observation[i] : 0});
  }
  return list;
}

std::vector<double> Mdp::start(std::uint32_t instance) const {
  model::check_index("instance", instance, instances());
  const core::ModelView model = view();
  const core::Range starts = model.starts(instance);
  std::vector<double> probabilities(states());
  for (std::uint32_t i = starts.begin; i < starts.end; ++i) {
    probabilities[model.start_state[i]] += model.start_probability[i];
  }
  return probabilities;
}

std::string Mdp::describe(std::uint32_t state, At at) const {
  std::string place = "state " + state_names()[state];
  if (steps() > 1 || at.step > 0) place += fmt::format(" at step {}", at.step);
  if (instances() > 1 || first_instance() > 0) {
    place += fmt::format(" of instance {}", first_instance() + at.instance);
  }
  return place;
}

core::ModelView Mdp::view() const {
  static const Context host = Context::reference();
  return view(host);
}

core::ModelView Mdp::view(const Context& context) const { return data_->view(context); }

}  // namespace rollcast
