// The sanitizers' interfaces. They are weak, so one build of the emulator serves every sanitizer:
// a function is null unless its sanitizer is linked in.
#pragma once

#include <cstddef>

extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* begin, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, std::size_t bytes);
[[gnu::weak]] const char* __asan_locate_address(const void* address, char* name,
                                                std::size_t name_bytes, void** region,
                                                std::size_t* region_bytes);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* stack,
                                                  std::size_t stack_bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_stack,
                                                   std::size_t* old_stack_bytes);

[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
}

namespace emulator {

/// Tells TSan that what is done before a `release` happens before what follows a later `acquire`.
/// Fibers take turns, but TSan counts as ordered only what passes through one of these.
class Ordering {
 public:
  void release() {
    if (__tsan_release) __tsan_release(this);
  }
  void acquire() {
    if (__tsan_acquire) __tsan_acquire(this);
  }

 private:
  [[maybe_unused]] void* distinct_word_ = nullptr;  // TSan tells orderings apart by address.
};

}  // namespace emulator
