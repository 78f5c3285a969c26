#pragma once

#include <functional>

#include <rollcast/ranks.hpp>

namespace rollcast {

/// Collective. The files that this thread commits in `write` take their names only once every
/// rank's are whole, so a failure leaves no mixture of old and new.
void commit_together(const Ranks& ranks, const std::function<void()>& write);

/// For a process that a signal is about to end: removes what writers have not yet committed. Any
/// thread that then begins or commits a file waits for ever. It is not for a signal's handler.
void abandon_unfinished_files();

}  // namespace rollcast
