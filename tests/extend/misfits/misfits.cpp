// Types that must not compile. The test defines one of the macros.

#include <rollcast/extend.hpp>

using rollcast::extend::Feedback;
using rollcast::extend::Random;

struct Line {
  using State = int;
  static int actions() { return 1; }
  static int horizon() { return 1; }
#ifndef BREAKS_EnvironmentType
  static State reset(Random& /*random*/) { return 0; }
#endif
#ifdef BREAKS_StepTakesStateByReference
  static Feedback step(State /*state*/, int /*action*/, Random& /*random*/) { return {}; }
#else
  static Feedback step(State& /*state*/, int /*action*/, Random& /*random*/) { return {}; }
#endif
};

struct Forgetful {
  using Memory = int;
  static int act(Memory /*memory*/, int /*seen*/, Random& /*random*/) { return 0; }
};

#ifdef BREAKS_PolicyFor
const auto fused = rollcast::extend::fuse(Line{}, Forgetful{});
#else
const auto environment = rollcast::extend::environment(Line{});
#endif
