#pragma once

namespace rollcast::cli {

/// Has Ctrl-C and its like remove unfinished files before they end the process. It must come before
/// any thread is started.
void stop_cleanly_on_signals();

}  // namespace rollcast::cli
