#include "fiber.hpp"

#include <sys/mman.h>

#include "errors.hpp"
#include "sanitizers.hpp"

namespace emulator {
namespace {

constexpr std::size_t kStackBytes = std::size_t{256} << 10;
constexpr std::size_t kGuardBytes = std::size_t{64} << 10;
constexpr unsigned kSwitchOrdersNothing = 1;  // TSan's __tsan_switch_to_fiber_no_sync.

/// An overflow faults on the guard, and does not spill into another fiber's stack.
void* map_guarded_stack() {
  void* const guard = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (guard == MAP_FAILED || mprotect(guard, kGuardBytes, PROT_NONE) != 0) {
    die("no memory for a thread's stack");
  }
  return static_cast<std::byte*>(guard) + kGuardBytes;
}

}  // namespace

Fiber::Fiber(void (*task)()) : task_(task) {
  getcontext(&context_.registers);
  context_.stack = context_.registers.uc_stack.ss_sp = map_guarded_stack();
  context_.stack_bytes = context_.registers.uc_stack.ss_size = kStackBytes;
  makecontext(&context_.registers, run_tasks, 0);
  if (__tsan_create_fiber) context_.tsan_fiber = __tsan_create_fiber(0);
}

void Fiber::resume() {
  if (__tsan_get_current_fiber) host_.tsan_fiber = __tsan_get_current_fiber();
  running_ = this;
  switch_context(host_, context_);
}

void Fiber::suspend() { switch_context(running_->context_, host_); }

void Fiber::run_tasks() {
  if (__sanitizer_finish_switch_fiber) {
    __sanitizer_finish_switch_fiber(nullptr, &host_.stack, &host_.stack_bytes);
  }
  while (true) {
    running_->task_();
    suspend();
  }
}

// This is swapcontext spelled out, because ASan intercepts that and wipes the stack's red zones.
void Fiber::switch_context(Context& from, Context& to) {
  void* fake_stack = nullptr;
  volatile bool has_left = false;
  getcontext(&from.registers);  // Returns a second time when `from` is switched back to.
  if (!has_left) {
    has_left = true;
    if (__sanitizer_start_switch_fiber) {
      __sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes);
    }
    if (__tsan_switch_to_fiber) __tsan_switch_to_fiber(to.tsan_fiber, kSwitchOrdersNothing);
    setcontext(&to.registers);
  }
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

}  // namespace emulator
