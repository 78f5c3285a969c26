#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>

#include <omp.h>

namespace rollcast::cpu {

/// Calls `work(begin, end)` on pieces of [0, count) that are `grain` long, on up to `threads`
/// threads. If pieces throw, the first of them decides the exception, whatever the thread count.
template <class Work>
void parallel_for(unsigned threads, std::size_t count, std::size_t grain, const Work& work) {
  const std::size_t pieces = (count + grain - 1) / grain;
  const auto run = [&](std::size_t piece) {
    work(piece * grain, std::min(count, (piece + 1) * grain));
  };
  if (threads <= 1 || pieces <= 1) {
    for (std::size_t piece = 0; piece < pieces; ++piece) run(piece);
    return;
  }
  std::exception_ptr failure;
  std::size_t failed_piece = pieces;
#pragma omp parallel for schedule(guided) num_threads(threads)
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    try {
      run(piece);
    } catch (...) {
#pragma omp critical(rollcast_failure)
      if (piece < failed_piece) {
        failed_piece = piece;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rollcast::cpu
