#include <array>
#include <string>

#include <rollcast/learn.hpp>

#include "naming/named.hpp"

namespace rollcast {
namespace {

using naming::Parameters;

Schedule schedule(const Parameters& given, const std::string& key, Schedule usual) {
  usual.first = given.number(key).value_or(usual.first);
  usual.last = given.number("last_" + key);
  if (!usual.last) return usual;
  usual.over = given.whole("over");
  const std::string_view decay = given.choice("decay", {"linear", "exponential", "harmonic"});
  if (decay != "linear") usual.decay = decay == "harmonic" ? Decay::kHarmonic : Decay::kExponential;
  return usual;
}

template <class Kind>
OnlineAgent open_td(const Parameters& given) {
  if (!given.text("last_step_size") && !given.text("last_epsilon")) {
    given.check_absent({"over", "decay"}, "last_step_size or last_epsilon");
  }
  const Kind usual;
  return Kind{.step_size = schedule(given, "step_size", usual.step_size),
              .epsilon = schedule(given, "epsilon", usual.epsilon),
              .power = given.number("power").value_or(usual.power),
              .initial = given.number("initial").value_or(usual.initial),
              .discount = given.number("discount"),
              .per_step = given.flag("per_step", usual.per_step)};
}

OnlineAgent open_rmax(const Parameters& given) {
  return agents::RMax{given.whole("visits").value_or(agents::RMax{}.visits),
                      given.number("max_reward"), given.number("discount")};
}

constexpr std::string_view kTdParameters =
    "step_size=0.1, epsilon=0.1, last_step_size=X, last_epsilon=X, over=N, "
    "decay=linear|exponential|harmonic, power=0, initial=0, discount=X, per_step=false|true";

constexpr std::array<naming::Named<OnlineAgent>, 3> kAgents{{
    {"q-learning", kTdParameters, "Learns the best values while it explores",
     open_td<agents::QLearning>},
    {"sarsa", kTdParameters, "Learns the values of exploring", open_td<agents::Sarsa>},
    {"r-max", "visits=20, max_reward=X, discount=X",
     "Plans in a model that is hopeful where it is unknown", open_rmax},
}};

}  // namespace

OnlineAgent open_online_agent(std::string_view spec) {
  return naming::open_one_of(kAgents, "agent", spec);
}

std::vector<BuiltIn> built_in_online_agents() { return naming::list_of(kAgents); }

}  // namespace rollcast
