#pragma once

namespace rollcast::cli {

/// Has Ctrl-C and its like remove unfinished files before they end the process. It must come before
/// any thread is started.
void stop_cleanly_on_signals();

/// For a run that has failed: a launcher's signal that comes while it exits changes nothing.
void keep_status_on_signals(int status);

}  // namespace rollcast::cli
