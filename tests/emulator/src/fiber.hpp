#pragma once

#include <cstddef>

#include <ucontext.h>

namespace emulator {

/// A function with a stack of its own, which can stop halfway and go on later. TSan takes each
/// fiber for a thread. Making one is slow under TSan, so fibers are reused and never end.
class Fiber {
 public:
  /// Each time `task` returns the fiber suspends, and the next `resume` calls it afresh.
  explicit Fiber(void (*task)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Runs this fiber until it suspends. Only the host calls it.
  void resume();

  /// Goes from the running fiber back to the host.
  static void suspend();

 private:
  struct Context {
    ucontext_t registers;
    const void* stack;
    std::size_t stack_bytes;
    void* tsan_fiber;
  };

  static void run_tasks();
  static void switch_context(Context& from, Context& to);

  static inline Context host_{};
  static inline Fiber* running_ = nullptr;

  Context context_{};
  void (*task_)();
};

}  // namespace emulator
