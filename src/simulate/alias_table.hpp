#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/alias_row.hpp>
#include <rollcast/core/alias_view.hpp>

#include "cpu/parallel.hpp"
#include "model/checks.hpp"

namespace rollcast::simulate {

/// Owns an alias table in the memory of a back end.
class AliasTable {
 public:
  AliasTable() = default;

  /// `source` is one of those in <rollcast/core/alias_sources.hpp>.
  template <class Source>
  AliasTable(const Context& context, const Source& source)
      : slot_words_(source.codes() <= 1U << 16 ? core::kNarrowSlot : core::kWideSlot) {
    const auto for_each_row = [&](const auto& visit) {
      cpu::parallel_for(context.threads(), source.rows(), 4096, [&](auto begin, auto end) {
        for (auto row = static_cast<std::uint32_t>(begin); row < end; ++row) visit(row);
      });
    };

    std::vector<std::uint8_t> row_bits(source.rows());
    for_each_row([&](std::uint32_t row) {
      std::uint32_t choices = 0;
      source.for_each(row, [&](double, std::uint32_t, double) { ++choices; });
      row_bits[row] = static_cast<std::uint8_t>(core::bits_for(choices));
    });
    lay_out(row_bits);

    for_each_row([&](std::uint32_t row) {
      const bool even = rows_.size() == 0;
      const std::size_t first =
          even ? std::size_t{row} << bits_ : rows_.data()[2 * std::size_t{row}];
      core::AliasRowWriter writer(slots_.data() + first * slot_words_, slot_words_);
      source.for_each(row, [&](double probability, std::uint32_t code, double reward) {
        writer.add(probability, code, reward);
      });
      writer.finish(even ? bits_ : row_bits[row]);
    });
    slots_ = std::move(slots_).moved_to(context);
    rows_ = std::move(rows_).moved_to(context);
  }

  [[nodiscard]] core::AliasView view() const {
    return {.slots = slots_.data(),
            .rows = rows_.data(),
            .slot_count = static_cast<std::uint32_t>(slots_.size() / slot_words_),
            .slot_words = slot_words_,
            .bits = bits_};
  }

 private:
  /// Allocates the slots on the host. Rows as wide as the widest save a read in every draw, and are
  /// taken unless they would more than double a table that is not tiny.
  void lay_out(const std::vector<std::uint8_t>& row_bits) {
    constexpr std::uint64_t kTiny = 2048;
    std::uint64_t needed = 0;
    for (const std::uint8_t bits : row_bits) needed += std::uint64_t{1} << bits;
    bits_ = std::ranges::max(row_bits);
    const std::uint64_t padded = std::uint64_t{row_bits.size()} << bits_;
    const bool even = padded <= std::max(2 * needed, kTiny);
    const std::uint64_t slots = even ? padded : needed;
    model::check_range("the number of words in the sampling table", slots * slot_words_, 1,
                       std::numeric_limits<std::uint32_t>::max());

    const Context host = Context::reference();
    slots_ = Buffer<std::uint32_t>(host, slots * slot_words_);
    if (even) return;
    rows_ = Buffer<std::uint32_t>(host, 2 * row_bits.size());
    std::uint32_t first = 0;
    std::uint32_t* to = rows_.data();
    for (const std::uint8_t bits : row_bits) {
      *to++ = first;
      *to++ = bits;
      first += 1U << bits;
    }
  }

  Buffer<std::uint32_t> slots_;
  Buffer<std::uint32_t> rows_;
  std::uint32_t slot_words_ = core::kNarrowSlot;
  std::uint32_t bits_ = 0;
};

}  // namespace rollcast::simulate
