#pragma once

namespace rollcast {

/// For a process that a signal is about to end: removes what writers have not yet committed. Any
/// thread that then begins or commits a file waits for ever. It is not for a signal's handler.
void abandon_unfinished_files();

}  // namespace rollcast
