#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "cpu/parallel.hpp"

namespace rollcast::exact {

/// A team (see core::SerialTeam) of host threads, for one large instance.
class ThreadTeam {
 public:
  explicit ThreadTeam(unsigned threads) : threads_(threads) {}

  template <class Work>
  void for_each(std::uint32_t count, const Work& work) const {
    cpu::parallel_for(threads_, count, grain(count), [&](std::size_t begin, std::size_t end) {
      for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) work(i);
    });
  }

  template <class Summary, class Work>
  [[nodiscard]] Summary reduce(std::uint32_t count, const Work& work) const {
    Summary whole;
    std::mutex merging;
    cpu::parallel_for(threads_, count, grain(count), [&](std::size_t begin, std::size_t end) {
      Summary part;
      for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) work(i, part);
      const std::scoped_lock lock(merging);
      whole.merge(part);
    });
    return whole;
  }

 private:
  /// Several pieces a thread even out rows of different lengths.
  [[nodiscard]] std::size_t grain(std::size_t count) const {
    return count / (std::size_t{4} * threads_) + 1;
  }

  unsigned threads_;
};

}  // namespace rollcast::exact
