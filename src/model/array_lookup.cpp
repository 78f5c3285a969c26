#include "model/array_lookup.hpp"

#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rollcast/error.hpp>

namespace rollcast::model {
namespace {

constexpr std::string_view kLetters = "ihsanro";

[[noreturn]] void refuse(std::string_view name, std::string_view cause) {
  throw InvalidArgument(fmt::format("the array {} {}", name, cause));
}

std::vector<Axis> read_axes(std::string_view name, const ArrayView& array, std::string_view needed,
                            std::string_view optional) {
  const auto count = [](std::string_view letters, char letter) {
    return std::ranges::count(letters, letter);
  };
  const bool valid =
      std::ranges::all_of(needed, [&](char letter) { return count(array.axes, letter) == 1; }) &&
      std::ranges::all_of(array.axes, [&](char letter) {
        return count(array.axes, letter) == 1 &&
               count(needed, letter) + count(optional, letter) == 1;
      });
  if (!valid) {
    refuse(name,
           fmt::format(R"(has the axes "{}"; expected {}any of "{}", each once)", array.axes,
                       needed.empty() ? "" : fmt::format(R"(all of "{}" and )", needed), optional));
  }
  if (array.shape.size() != array.axes.size()) {
    refuse(name, fmt::format(R"(has the shape [{}]; expected a length for each axis of "{}")",
                             fmt::join(array.shape, ", "), array.axes));
  }
  std::vector<Axis> axes;
  for (const char letter : array.axes) axes.push_back(static_cast<Axis>(kLetters.find(letter)));
  return axes;
}

}  // namespace

ArrayLookup::ArrayLookup(std::string_view name, const ArrayView& array, std::string_view needed,
                         std::string_view optional, Point& sizes) {
  const std::vector<Axis> axes = read_axes(name, array, needed, optional);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    std::uint32_t& size = sizes[axes[i] == kNext ? kState : axes[i]];
    if (array.shape[i] == 0 || (size != 0 && size != array.shape[i])) {
      refuse(name, fmt::format("has length {} along {}; expected {}", array.shape[i], array.axes[i],
                               size == 0 ? "1 or more" : std::to_string(size)));
    }
    size = lengths_[axes[i]] = array.shape[i];
  }

  std::vector<Axis> slowest_first = axes;
  if (array.indices) std::ranges::sort(slowest_first);
  std::uint64_t elements = 1;
  for (const Axis axis : slowest_first | std::views::reverse) {
    strides_[axis] = elements;
    if (__builtin_mul_overflow(elements, lengths_[axis], &elements)) {
      refuse(name, fmt::format("has the shape [{}]; expected fewer than 2^64 elements",
                               fmt::join(array.shape, ", ")));
    }
  }

  if (array.indices) {
    take_entries(name, array, axes);
  } else if (array.values.size() == elements) {
    dense_ = array.values;
  } else {
    refuse(name, fmt::format("has {} values; expected {}", array.values.size(), elements));
  }
}

void ArrayLookup::take_entries(std::string_view name, const ArrayView& array,
                               std::span<const Axis> axes) {
  const std::span indices = array.indices.value_or(std::span<const std::uint32_t>());
  if (indices.size() != array.values.size() * axes.size()) {
    refuse(name, fmt::format("has {} indices; expected {} for each of its {} values",
                             indices.size(), axes.size(), array.values.size()));
  }
  sparse_.reserve(array.values.size());
  auto index = indices.begin();
  for (const double value : array.values) {
    Point point{};
    for (const Axis axis : axes) {
      point[axis] = *index++;
      if (point[axis] < lengths_[axis]) continue;
      refuse(name, fmt::format("has the index {} along {} for value {}; expected 0 to {}",
                               point[axis], kLetters[axis], sparse_.size(), lengths_[axis] - 1));
    }
    sparse_.push_back({offset(point), value});
  }

  // Repeats add up in the order of their bits, and so to the same sum however they came.
  const auto key = [](const Entry& entry) {
    return std::pair(entry.offset, std::bit_cast<std::uint64_t>(entry.value));
  };
  if (!std::ranges::is_sorted(sparse_, {}, key)) std::ranges::sort(sparse_, {}, key);
  std::size_t kept = 0;
  for (const Entry& entry : sparse_) {
    if (kept > 0 && sparse_[kept - 1].offset == entry.offset) {
      sparse_[kept - 1].value += entry.value;
    } else {
      sparse_[kept++] = entry;
    }
  }
  sparse_.resize(kept);
}

double ArrayLookup::at(const Point& point) const {
  const std::uint64_t wanted = offset(point);
  if (!dense_.empty()) return dense_[wanted];
  const auto entry = first_from(wanted);
  return entry != sparse_.end() && entry->offset == wanted ? entry->value : 0;
}

std::uint64_t ArrayLookup::offset(const Point& point) const {
  return std::inner_product(point.begin(), point.end(), strides_.begin(), std::uint64_t{0});
}

std::vector<ArrayLookup::Entry>::const_iterator ArrayLookup::first_from(
    std::uint64_t offset) const {
  return std::ranges::lower_bound(sparse_, offset, {}, &Entry::offset);
}

}  // namespace rollcast::model
