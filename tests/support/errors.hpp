#pragma once

#include <gmock/gmock.h>

#include <rollcast/error.hpp>

namespace rollcast::test {

/// Matches a callable that throws InvalidArgument with every one of `parts` in its message.
template <class... Parts>
auto IsRefused(const Parts&... parts) {
  return testing::ThrowsMessage<InvalidArgument>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace rollcast::test
