#include "io/labels.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/cells.hpp"
#include "io/text.hpp"

namespace rollcast::io {
namespace {

/// "3" for the "3.0" that a column of floats holds. Other labels look as they did.
std::string canonical(std::string_view label) {
  if (std::ranges::any_of(label, [](char c) { return c == '.' || c == ','; })) {
    if (const auto integer = parse_integer(label)) return std::to_string(*integer);
  }
  return composed(label);
}

}  // namespace

Labels::Labels(const Names& names, std::uint32_t count) {
  for (std::uint32_t id = 0; id < count; ++id) {
    labels_.push_back(names[id]);
    ids_.try_emplace(canonical(labels_.back()), id);
  }
}

std::uint32_t Labels::add(std::string_view label) {
  constexpr std::uint32_t kSmall = 1U << 22;
  std::uint32_t number = kSmall;
  const char* const stop = std::from_chars(label.data(), label.data() + label.size(), number).ptr;
  const bool is_plain =
      stop == label.data() + label.size() && (label.size() == 1 || !label.starts_with('0'));
  if (!is_plain || number >= kSmall) return add_by_spelling(label);
  if (number >= by_number_.size()) by_number_.resize(number + 1);
  if (by_number_[number] == 0) by_number_[number] = add_by_spelling(label) + 1;
  return by_number_[number] - 1;
}

std::uint32_t Labels::add_by_spelling(std::string_view label) {
  const auto [entry, is_new] = ids_.try_emplace(canonical(label), size());
  if (is_new) labels_.emplace_back(label);
  return entry->second;
}

std::optional<std::uint32_t> Labels::find(std::string_view label) const {
  const auto entry = ids_.find(canonical(label));
  if (entry == ids_.end()) return std::nullopt;
  return entry->second;
}

Labels::Numbering Labels::number(std::vector<std::uint32_t> first) const {
  std::vector<std::uint32_t> order = std::move(first);
  std::vector<bool> listed(size());
  for (const std::uint32_t id : order) listed[id] = true;
  std::vector<std::int64_t> integers;
  for (std::uint32_t id = 0; id < size(); ++id) {
    if (!listed[id]) order.push_back(id);
    if (const auto integer = parse_integer(labels_[id])) integers.push_back(*integer);
  }
  const bool all_integers = integers.size() == size();
  if (all_integers) {
    std::ranges::sort(order, {}, [&](std::uint32_t id) { return std::pair(integers[id], id); });
  }

  std::vector<std::uint32_t> index(size());
  std::vector<std::string> names;
  names.reserve(size());
  for (const std::uint32_t id : order) {
    index[id] = static_cast<std::uint32_t>(names.size());
    names.push_back(all_integers ? canonical(labels_[id]) : labels_[id]);
  }
  return {std::move(index), Names(std::move(names))};
}

std::string loose_spelling(std::string_view label) {
  const auto integer = parse_integer(label);
  return integer ? std::to_string(*integer) : folded(label);
}

}  // namespace rollcast::io
