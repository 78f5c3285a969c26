#pragma once

#include <rollcast/context.hpp>

namespace rollcast::test {

inline const Context kCpu = Context::cpu();
inline const Context kReference = Context::reference();

}  // namespace rollcast::test
