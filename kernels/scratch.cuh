#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include <rollcast/detail/device.cuh>

namespace rollcast::cuda {

/// An allocator for Thrust's temporaries that keeps its blocks, since cudaFree waits for the whole
/// device. Reuse is safe because all work is on one stream.
class Scratch {
 public:
  using value_type = char;

  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    for (const Block& block : blocks_) cudaFree(block.memory);
  }

  char* allocate(std::size_t bytes) {
    auto block =
        std::ranges::find_if(blocks_, [&](Block b) { return !b.in_use && b.bytes >= bytes; });
    if (block == blocks_.end()) {
      bytes = std::bit_ceil(bytes);  // So that requests that creep up do not each leave a block.
      char* memory = nullptr;
      check(cudaMalloc(&memory, bytes), "allocate scratch memory");
      block = blocks_.insert(block, {memory, bytes, false});
    }
    block->in_use = true;
    return block->memory;
  }

  void deallocate(const char* memory, std::size_t /*bytes*/) {
    std::ranges::find(blocks_, memory, &Block::memory)->in_use = false;
  }

 private:
  struct Block {
    char* memory;
    std::size_t bytes;
    bool in_use;
  };

  std::vector<Block> blocks_;
};

}  // namespace rollcast::cuda
