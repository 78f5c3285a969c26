// The scheduler, and the built-ins that wait for other threads.
#include "grid.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include <cuda_runtime.h>

#include "errors.hpp"
#include "fiber.hpp"
#include "memory.hpp"
#include "sanitizers.hpp"

constinit dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

/// A place where threads meet. The first to leave can arrive again before the last has left, so
/// what belongs to a meeting is kept twice, and `turn` alternates between the two.
struct Barrier {
  unsigned arrivals = 0;
  unsigned turn = 0;
  std::array<Ordering, 2> orderings;
};

struct Warp {
  Barrier barrier;
  std::array<std::array<std::uint64_t, warpSize>, 2> shuffled{};  ///< [turn][lane]
};

struct Thread {
  bool finished = false;
  const Barrier* barrier = nullptr;  ///< Where it waits, if it does.
  unsigned turn = 0;

  [[nodiscard]] bool can_run() const {
    return !finished && (barrier == nullptr || barrier->turn != turn);
  }
};

struct Block {
  Memory shared_memory;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  Barrier barrier;
};

const std::function<void()>* body = nullptr;
Block* block = nullptr;
Ordering grid_start;
Ordering grid_end;

void run_thread() {
  grid_start.acquire();
  (*body)();
  grid_end.release();
  block->threads[threadIdx.x].finished = true;
}

/// TSan sees no race within one fiber, so neighbouring blocks get different sets of them.
Fiber& fiber_of(unsigned block_index, unsigned thread_index) {
  static std::array<std::deque<Fiber>, 2> sets;
  auto& fibers = sets[block_index % sets.size()];
  while (fibers.size() <= thread_index) fibers.emplace_back(run_thread);
  return fibers[thread_index];
}

/// Gives each thread of a warp that can run one go, and returns whether there was any.
bool advance_warp(unsigned warp) {
  bool advanced = false;
  for (unsigned t = warp * warpSize; t < std::min((warp + 1) * warpSize, blockDim.x); ++t) {
    if (!block->threads[t].can_run()) continue;
    threadIdx = {t, 0, 0};
    fiber_of(blockIdx.x, t).resume();
    advanced = true;
  }
  return advanced;
}

/// Each warp runs as far ahead of the others as it may: the schedule that a missing barrier fears.
void run_block() {
  for (bool advanced = true; advanced;) {
    advanced = false;
    for (unsigned warp = 0; warp < block->warps.size(); ++warp) {
      while (advance_warp(warp)) advanced = true;
    }
  }
  if (!std::ranges::all_of(block->threads, &Thread::finished)) {
    die("some threads wait at a barrier or shuffle that others never reach");
  }
}

void meet(Barrier& barrier, unsigned expected) {
  if (++barrier.arrivals == expected) {
    barrier.arrivals = 0;
    barrier.turn ^= 1;
    return;
  }
  Thread& thread = block->threads[threadIdx.x];
  thread.barrier = &barrier;
  thread.turn = barrier.turn;
  Fiber::suspend();
  thread.barrier = nullptr;
}

void meet_and_order_memory(Barrier& barrier, unsigned expected) {
  Ordering& ordering = barrier.orderings[barrier.turn];
  ordering.release();
  meet(barrier, expected);
  ordering.acquire();
}

Warp& whole_warp(unsigned mask) {
  if (mask != ~0U) die("only full warp masks are emulated");
  return block->warps[threadIdx.x / warpSize];
}

}  // namespace

void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread_body) {
  body = &thread_body;
  gridDim = config.gridDim;
  blockDim = config.blockDim;

  // All blocks exist throughout: TSan would link two that had used the same addresses.
  std::vector<Block> blocks(gridDim.x);
  for (Block& each : blocks) {
    each.shared_memory = allocate_junk(config.dynamicSmemBytes);
    each.threads.resize(blockDim.x);
    each.warps.resize((blockDim.x + warpSize - 1) / warpSize);
  }

  grid_start.release();
  for (unsigned b = 0; b < gridDim.x; ++b) {
    blockIdx = {b, 0, 0};
    block = &blocks[b];
    run_block();
  }
  grid_end.acquire();
  block = nullptr;
  body = nullptr;
}

std::byte* dynamic_shared_memory() { return block->shared_memory.get(); }

// As on a GPU, a shuffle waits for the warp but orders no memory.
std::uint64_t shuffle_bits(unsigned mask, std::uint64_t bits, unsigned source_lane) {
  Warp& warp = whole_warp(mask);
  auto& shuffled = warp.shuffled[warp.barrier.turn];
  shuffled[lane()] = bits;
  meet(warp.barrier, warpSize);
  return shuffled[source_lane];
}

}  // namespace emulator

void __syncthreads() { emulator::meet_and_order_memory(emulator::block->barrier, blockDim.x); }

void __syncwarp(unsigned mask) {
  emulator::meet_and_order_memory(emulator::whole_warp(mask).barrier, warpSize);
}
