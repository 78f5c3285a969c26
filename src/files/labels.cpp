#include "files/labels.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "files/cells.hpp"
#include "files/text.hpp"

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

Labels::Key::Key(std::string_view label) : spelling(label) {
  const bool is_plain = std::ranges::all_of(label, [](char c) { return c > '.' && c <= '~'; });
  const std::hash<std::string_view> hash_of;
  hash = static_cast<std::uint32_t>(is_plain ? hash_of(label) : hash_of(canonical(label)));
}

Labels::Labels(const Names& names, std::uint32_t count) {
  for (std::uint32_t id = 0; id < count; ++id) append(Key(names[id]));
}

std::size_t Labels::slot_of(const Key& key) const {
  for (std::size_t slot = home(key.hash);; slot = home(slot + 1)) {
    const auto [hash, id] = slots_[slot];
    if (id == kFree) return slot;
    if (hash == key.hash &&
        (labels_[id] == key.spelling || canonical(labels_[id]) == canonical(key.spelling)))
      return slot;
  }
}

std::uint32_t Labels::add(const Key& key) {
  const std::uint32_t id = slots_[slot_of(key)].id;
  return id != kFree ? id : append(key);
}

std::uint32_t Labels::append(const Key& key) {
  if (2 * labels_.size() >= slots_.size()) {
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (old.id == kFree) continue;
      std::size_t slot = home(old.hash);
      while (slots_[slot].id != kFree) slot = home(slot + 1);
      slots_[slot] = old;
    }
  }
  Slot& slot = slots_[slot_of(key)];
  if (slot.id == kFree) slot = {key.hash, size()};
  labels_.push_back(key.spelling);
  return size() - 1;
}

std::vector<std::uint32_t> Labels::add(std::span<const Key> keys) {
  constexpr std::size_t kAhead = 16;
  std::vector<std::uint32_t> ids(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i + 2 * kAhead < keys.size()) {
      __builtin_prefetch(&slots_[home(keys[i + 2 * kAhead].hash)]);
      const std::uint32_t hash = keys[i + kAhead].hash;
      std::size_t slot = home(hash);
      while (slots_[slot].id != kFree && slots_[slot].hash != hash) slot = home(slot + 1);
      if (slots_[slot].id != kFree) __builtin_prefetch(&labels_[slots_[slot].id]);
    }
    ids[i] = add(keys[i]);
  }
  return ids;
}

std::optional<std::uint32_t> Labels::find(std::string_view label) const {
  const std::uint32_t id = slots_[slot_of(Key(label))].id;
  return id != kFree ? std::optional(id) : std::nullopt;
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
