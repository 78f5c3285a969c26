#include "io/held_array.hpp"

#include <utility>

namespace rollcast::io {

HeldArray::HeldArray(Place file, std::string axes, const Shape& lengths)
    : file_(file),
      axes_(std::move(axes)),
      shape_(lengths.begin(), lengths.end()),
      size_(element_count(lengths).value_or(0)) {}

void HeldArray::add(const Shape& index, double value) {
  constexpr std::uint64_t kBetweenChecks = 1U << 20;
  constexpr double kBytesPerOutcome = 128;  // In the arrays, the builder and the model.
  if (++added_ % kBetweenChecks == 0) {
    file_.require_memory(kBytesPerOutcome * static_cast<double>(added_), "the model so far");
  }
  // A sparse element takes the room of about 4 dense ones, with its entry in `make_mdp`.
  if (!dense_ && added_ > size_ / 4) make_dense();
  if (dense_) {
    values_[offset_of(index, shape_, shape_.size())] = value;
    return;
  }
  values_.push_back(value);
  for (const std::uint64_t along : index) indices_.push_back(static_cast<std::uint32_t>(along));
}

ArrayView HeldArray::view() const {
  if (dense_) return {axes_, shape_, values_};
  return {axes_, shape_, values_, indices_};
}

void HeldArray::make_dense() {
  std::vector<double> all(size_);
  for (std::size_t i = 0; i < values_.size(); ++i) {
    all[offset_of(&indices_[i * shape_.size()], shape_, shape_.size())] = values_[i];
  }
  values_ = std::move(all);
  indices_ = std::vector<std::uint32_t>();
  dense_ = true;
}

}  // namespace rollcast::io
