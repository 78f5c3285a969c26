#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/task_launch.hpp>

#include "backend/for_each.hpp"
#include "cpu/parallel.hpp"

namespace rollcast::exact {

/// A team (see core::SerialTeam) of every host thread, or of the whole GPU, for one large instance.
/// The host leads it, and must not read what its pointers point at.
class WholeTeam {
 public:
  explicit WholeTeam(const Context& context) : context_(&context) {}

  template <class Work>
  void for_each(std::uint32_t count, const Work& work) const {
    backend::for_each(*context_, count, grain(count), work);
  }

  template <class Work>
  [[nodiscard]] typename Work::Summary reduce(std::uint32_t count, const Work& work) const {
#ifdef ROLLCAST_HAS_CUDA
    if (context_->backend() == Backend::kCuda) return reduce_on_gpu(count, work);
#endif
    typename Work::Summary whole;
    std::mutex merging;
    const auto reduce_piece = [&](std::size_t begin, std::size_t end) {
      const Work own = work;  // The compiler cannot tell that stores leave the shared one alone.
      typename Work::Summary part;
      for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) own(i, part);
      const std::scoped_lock lock(merging);
      whole.merge(part);
    };
    cpu::parallel_for(context_->threads(), count, grain(count), reduce_piece);
    return whole;
  }

 private:
  /// Several pieces a thread even out rows of different lengths.
  [[nodiscard]] std::size_t grain(std::size_t count) const {
    return count / (std::size_t{4} * context_->threads()) + 1;
  }

  template <class Work, class Summary = typename Work::Summary>
  [[nodiscard]] Summary reduce_on_gpu(std::uint32_t count, const Work& work) const {
    constexpr std::size_t kBytes = detail::kMaxReduceParts * sizeof(Summary);
    if (parts_.size() < kBytes) parts_ = Buffer<std::byte>(*context_, kBytes);
    detail::Engine& engine = *context_->engine();
    std::vector<Summary> parts(
        detail::cuda_reduce(engine, count, work, reinterpret_cast<Summary*>(parts_.data())));
    engine.download(parts.data(), parts_.data(), parts.size() * sizeof(Summary));
    Summary whole;
    for (const Summary& part : parts) whole.merge(part);
    return whole;
  }

  const Context* context_;
  mutable Buffer<std::byte> parts_;
};

}  // namespace rollcast::exact
