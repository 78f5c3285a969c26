#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <rollcast/arrays.hpp>

namespace rollcast::model {

enum Axis : std::uint8_t { kInstance, kStep, kState, kAction, kNext, kReward, kObservation, kAxes };

/// A number for each axis: a place in the arrays, or their sizes.
using Point = std::array<std::uint32_t, kAxes>;

/// Reads an ArrayView by Point, whichever axes it has, in whichever order, dense or sparse.
class ArrayLookup {
 public:
  /// Takes the lengths of its axes into `sizes`, in which 0 is unknown.
  /// @throws InvalidArgument if they differ from those, or if the array lacks any of the `needed`
  /// axes or has any but those and the `optional`.
  ArrayLookup(std::string_view name, const ArrayView& array, std::string_view needed,
              std::string_view optional, Point& sizes);

  [[nodiscard]] bool has(Axis axis) const { return lengths_[axis] > 0; }
  [[nodiscard]] double at(const Point& point) const;

  /// Calls `visit(point, value)` for each value but 0 along `axis`, and along the one after it if
  /// the array has that. It must have no later axis. On the others, `point` stays as it is.
  template <class Visit>
  void for_each_nonzero(Point point, Axis axis, const Visit& visit) const {
    const bool nested = axis + 1 < kAxes && lengths_[axis + 1] > 0;
    const std::uint32_t inner_length = nested ? lengths_[axis + 1] : 1;
    const std::uint64_t inner_stride = nested ? strides_[axis + 1] : 0;
    const auto found = [&](std::uint64_t outer, std::uint64_t inner, double value) {
      if (value == 0) return;
      point[axis] = static_cast<std::uint32_t>(outer);
      if (nested) point[axis + 1] = static_cast<std::uint32_t>(inner);
      visit(point, value);
    };
    std::fill(point.begin() + axis, point.end(), 0);
    const std::uint64_t first = offset(point);
    if (!dense_.empty()) {
      for (std::uint32_t outer = 0; outer < lengths_[axis]; ++outer) {
        for (std::uint32_t inner = 0; inner < inner_length; ++inner) {
          found(outer, inner, dense_[first + (outer * strides_[axis]) + (inner * inner_stride)]);
        }
      }
      return;
    }
    const std::uint64_t end = first + (std::uint64_t{lengths_[axis]} * inner_length);
    for (auto entry = first_from(first); entry != sparse_.end() && entry->offset < end; ++entry) {
      const std::uint64_t along = entry->offset - first;
      found(along / inner_length, along % inner_length, entry->value);
    }
  }

 private:
  struct Entry {
    std::uint64_t offset;
    double value;
  };

  void take_entries(std::string_view name, const ArrayView& array, std::span<const Axis> axes);
  [[nodiscard]] std::uint64_t offset(const Point& point) const;
  [[nodiscard]] std::vector<Entry>::const_iterator first_from(std::uint64_t offset) const;

  Point lengths_{};  ///< This and the stride are 0 for an axis that the array does not have.
  std::array<std::uint64_t, kAxes> strides_{};
  std::span<const double> dense_;
  std::vector<Entry> sparse_;  ///< By offset, with the axes in the order of Axis.
};

}  // namespace rollcast::model
