#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/alias_view.hpp>
#include <rollcast/core/packing.hpp>
#include <rollcast/detail/engine.hpp>

#include "backend/for_each.hpp"
#include "model/checks.hpp"

namespace rollcast::simulate {

/// Owns an alias table in the memory of a back end, which also builds it.
class AliasTable {
 public:
  AliasTable() = default;

  /// `source` is one of those in <rollcast/core/alias_sources.hpp>.
  template <class Source>
  AliasTable(const Context& context, const Source& source)
      : slot_words_(source.codes() <= 1U << 16 ? core::kNarrowSlot : core::kWideSlot) {
    constexpr std::size_t kSlotsAtATime = 1U << 14;
    const auto rows = static_cast<std::uint32_t>(source.rows());
    Buffer<std::uint32_t> sizes(context, std::size_t{rows} + 1);
    sizes.zero();
    backend::for_each(context, rows, kSlotsAtATime, core::CountSlots<Source>{source, sizes.data()});
    lay_out(context, sizes);
    backend::for_each(context, rows, kSlotsAtATime * rows / std::max(view().slot_count, 1U) + 1,
                      core::WriteSlots<Source>{source, sizes.data(), slots_.data(), rows_.data(),
                                               slot_words_, bits_});
    context.synchronize();  // The sizes, and perhaps the source, are about to be freed.
  }

  /// Draws stay for a while in one of `parts` equal parts of the table.
  [[nodiscard]] core::AliasView view(std::size_t parts = 1) const {
    constexpr std::size_t kCachedWords = 1U << 20;
    return {.slots = slots_.data(),
            .rows = rows_.data(),
            .slot_count = static_cast<std::uint32_t>(slots_.size() / slot_words_),
            .slot_words = slot_words_,
            .bits = bits_,
            .distant = slots_.size() / parts > kCachedWords};
  }

 private:
  /// Allocates the table, and turns `sizes` into offsets. Rows as wide as the widest save a read in
  /// every draw, and are taken unless they would more than double a table that is not tiny.
  void lay_out(const Context& context, Buffer<std::uint32_t>& sizes) {
    constexpr std::uint64_t kTiny = 2048;
    const std::size_t rows = sizes.size() - 1;
    bits_ = core::bits_for(context.engine()->largest(sizes.data(), rows));
    const std::uint64_t needed = context.engine()->sizes_to_offsets(sizes.data(), sizes.size());
    const std::uint64_t padded = std::uint64_t{rows} << bits_;
    const bool even = padded <= std::max(2 * needed, kTiny);
    const std::uint64_t words = (even ? padded : needed) * slot_words_;
    model::check_range("the number of words in the sampling table", words, 1,
                       std::numeric_limits<std::uint32_t>::max());
    context.require_memory(4.0 * static_cast<double>(words), "the sampling table");
    slots_ = Buffer<std::uint32_t>(context, words);
    if (!even) rows_ = Buffer<std::uint32_t>(context, 2 * rows);
  }

  Buffer<std::uint32_t> slots_;
  Buffer<std::uint32_t> rows_;
  std::uint32_t slot_words_ = core::kNarrowSlot;
  std::uint32_t bits_ = 0;
};

}  // namespace rollcast::simulate
