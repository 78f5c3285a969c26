#pragma once

#include <cstddef>
#include <cstdint>

#include <rollcast/context.hpp>
#include <rollcast/detail/engine.hpp>

#include "cpu/parallel.hpp"

namespace rollcast::backend {

/// Calls `work(i)` for each i below `count`, where `context` keeps its memory. On CUDA that only
/// enqueues a kernel, which a file in kernels/ must instantiate for `Work`. A host thread takes
/// `grain` calls at a time.
template <class Work>
void for_each(const Context& context, std::uint32_t count, std::size_t grain, const Work& work) {
#ifdef ROLLCAST_HAS_CUDA
  if (context.backend() == Backend::kCuda) {
    return detail::cuda_for_each(*context.engine(), count, work);
  }
#endif
  cpu::parallel_for(context.threads(), count, grain, [&](std::size_t begin, std::size_t end) {
    const Work own = work;  // The compiler cannot tell that stores leave the shared one alone.
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) own(i);
  });
}

}  // namespace rollcast::backend
