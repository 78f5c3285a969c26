#include "signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <pthread.h>

#include <rollcast/io/unfinished.hpp>

namespace rollcast::cli {
namespace {

std::atomic<int> kept_status = 0;

}  // namespace

void keep_status_on_signals(int status) { kept_status = status; }

void stop_cleanly_on_signals() {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size is then reported as a full disk is.

  sigset_t stops;
  sigemptyset(&stops);
  for (const int stop : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(stop, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&stops, stop);  // As it is under nohup.
  }
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  // A thread of its own may take locks, and need not wait for the work to reach a good place.
  std::thread([stops] {
    int stop = 0;
    sigwait(&stops, &stop);
    abandon_unfinished_files();
    if (kept_status != 0) std::_Exit(kept_status);
    std::fputs("rollcast: interrupted; unfinished files were discarded\n", stderr);
    // Ending by the signal also stops a shell's loop.
    pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);
    std::raise(stop);
  }).detach();
}

}  // namespace rollcast::cli
