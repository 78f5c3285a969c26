#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <rollcast/arrays.hpp>

#include "files/npy_format.hpp"
#include "files/place.hpp"

namespace rollcast::io {

/// The offset of an element among those that differ only along the last `axes` axes.
template <class Index>
std::uint64_t offset_of(const Index& index, std::span<const std::uint32_t> shape,
                        std::size_t axes) {
  std::uint64_t offset = 0;
  for (std::size_t axis = shape.size() - axes; axis < shape.size(); ++axis) {
    offset = (offset * shape[axis]) + index[axis];
  }
  return offset;
}

/// Collects an array of a model. It stays sparse for as long as that takes less memory.
class HeldArray {
 public:
  HeldArray(Place file, std::string axes, const Shape& lengths);

  /// Each element comes at most once, and those that never come are 0.
  void add(const Shape& index, double value);

  [[nodiscard]] bool empty() const { return added_ == 0; }
  [[nodiscard]] ArrayView view() const;

 private:
  void make_dense();

  Place file_;
  std::string axes_;
  std::vector<std::uint32_t> shape_;
  std::uint64_t size_;
  std::uint64_t added_ = 0;
  bool dense_ = false;
  std::vector<double> values_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace rollcast::io
