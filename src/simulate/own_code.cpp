#include "simulate/own_code.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/error.hpp>

#include "simulate/arrays.hpp"

namespace rollcast::simulate {

Context context_for(const Context& context, const Environment& environment, double steps,
                    double envs) {
  if (!environment.loop()) return context.for_work(steps, envs);
  return context.for_work(steps,
                          environment.loop()->has_kernel() ? envs * detail::OwnLoop::kCost : 0);
}

OwnCode::OwnCode(Context context, Environment environment, std::uint32_t envs)
    : context_(std::move(context)), environment_(std::move(environment)) {
  const detail::OwnLoop& loop = *environment_.loop();
  if (context_.backend() == Backend::kCuda && !loop.has_kernel()) {
    throw InvalidArgument(
        "the program has no kernel for this environment and policy; expected a .cu file that "
        "instantiates rollcast::extend::Kernel for them, and is not in a static library");
  }
  context_.require_memory(static_cast<double>(loop.facts().kept_bytes + 8) * envs,
                          "the environments");
  kept_ = {context_, loop.facts().kept_bytes * envs};
  fault_ = {context_, envs};
  faulty_index_ = {context_, envs};
  fault_.zero();
}

void OwnCode::advance(const detail::RolloutLaunch& launch) {
  context_.engine()->advance(launch, *environment_.loop());
  if (context_.engine()->largest(fault_.data(), fault_.size()) == 0) return;
  const std::vector<std::uint32_t> faults = download(context_, fault_.data(), fault_.size());
  const auto env = std::ranges::find_if(faults, std::identity{}) - faults.begin();
  const std::uint32_t index = download_one(context_, faulty_index_.data() + env);
  const Mdp& mdp = environment_.tables();
  const auto fault = static_cast<detail::Fault>(faults[env]);
  if (fault == detail::Fault::kUnavailable) {
    throw InvalidArgument(
        fmt::format("environment {}: the policy took action {} where it is unavailable", env,
                    mdp.action_names()[index]));
  }
  if (fault == detail::Fault::kReward) {
    throw InvalidArgument(fmt::format("environment {}: a reward is {}; expected a finite float32",
                                      env, core::float_with_bits(index)));
  }
  const bool is_cell = fault == detail::Fault::kCell;
  throw InvalidArgument(fmt::format("environment {}: {} returned {}; expected 0 to {}", env,
                                    is_cell ? "cell()" : "act()", static_cast<std::int32_t>(index),
                                    (is_cell ? mdp.states() : mdp.actions()) - 1));
}

}  // namespace rollcast::simulate
