#include <algorithm>
#include <utility>

#include <rollcast/core/random.hpp>
#include <rollcast/family.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast {

Family::Family(Make make, std::uint64_t size, std::uint64_t first)
    : make_(std::move(make)), size_(size), first_(first) {
  model::check_range("the number of instances", size, 1, core::kMaxIdentity);
  model::check_range("the first instance", first, 0, core::kMaxIdentity - size);
}

Family::Family(const Mdp& mdp)
    : Family(
          [mdp](const Context& /*context*/, std::uint64_t first, std::uint32_t count) {
            if (count == mdp.instances()) return mdp;
            return mdp.slice(static_cast<std::uint32_t>(first - mdp.first_instance()), count);
          },
          mdp.instances(), mdp.first_instance()) {}

Family Family::with_horizon(std::optional<std::uint32_t> horizon) const {
  return {[make = make_, horizon](const auto&... which) {
            return make(which...).with_horizon(horizon);
          },
          size_, first_};
}

Family Family::with_discount(double discount) const {
  return {[make = make_, discount](const auto&... which) {
            return make(which...).with_discount(discount);
          },
          size_, first_};
}

Mdp Family::make(const Context& context, std::uint64_t offset, std::uint32_t count) const {
  model::check_index("instance", offset, size_);
  model::check_range("the number of instances", count, 1, size_ - offset);
  return make_(context, first_ + offset, count);
}

Mdp Family::make_all(const Context& context) const {
  model::check_range("the number of instances in one batch", size_, 1, kMaxRows);
  return make(context, 0, static_cast<std::uint32_t>(size_));
}

void Family::for_each_chunk(const Context& context,
                            const std::function<void(const Mdp&)>& visit) const {
  if (size_ == 1) return visit(make_all(context));
  const Mdp sample = make(context, 0, 1);
  const std::uint64_t entries =
      sample.outcome_count() + std::uint64_t{sample.states()} * sample.horizon().value_or(1);
  // A GPU needs thousands of instances at a time to be busy.
  const std::uint64_t budget = context.backend() == Backend::kCuda ? 1U << 25 : 1U << 20;
  const std::uint64_t chunk = std::max<std::uint64_t>(budget / entries, 1);
  for (std::uint64_t offset = 0; offset < size_; offset += chunk) {
    if (offset > 0) context.report(static_cast<double>(offset) / static_cast<double>(size_));
    visit(make(context, offset, static_cast<std::uint32_t>(std::min(chunk, size_ - offset))));
  }
}

}  // namespace rollcast
