#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <rollcast/core/random.hpp>
#include <rollcast/error.hpp>
#include <rollcast/family.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"
#include "model/stack.hpp"

namespace rollcast {
namespace {

/// How many instances like `sample` make a chunk.
std::uint64_t chunk_size(const Context& context, const Mdp& sample) {
  constexpr std::uint64_t kEntriesPerThread = 1U << 19;
  constexpr unsigned kMostThreads = 16;
  // A GPU needs thousands of instances at a time to be busy.
  constexpr std::uint64_t kEntriesOnGpu = 1U << 25;
  const std::uint64_t budget = context.backend() == Backend::kCuda
                                   ? kEntriesOnGpu
                                   : kEntriesPerThread * std::min(context.threads(), kMostThreads);
  // Rows outnumber outcomes where few actions are available.
  const std::uint64_t table = std::max(sample.outcome_count(), sample.data().info().shape.rows());
  const std::uint64_t values = std::uint64_t{sample.states()} * sample.horizon().value_or(1);
  return std::max<std::uint64_t>(budget / (table + values), 1);
}

}  // namespace

Family::Family(Make make, std::uint64_t size, std::uint64_t first)
    : make_(std::move(make)), size_(size), first_(first) {
  model::check_range("the number of instances", size, 1, core::kMaxIdentity);
  model::check_range("the first instance", first, 0, core::kMaxIdentity - size);
}

Family::Family(const Mdp& mdp)
    : Family(
          [mdp](const Context& /*context*/, std::uint64_t first, std::uint32_t count) {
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

Family Family::slice(std::uint64_t offset, std::uint64_t count) const {
  model::check_instances(offset, count, size_);
  return {make_, count, first_ + offset};
}

Mdp Family::make(const Context& context, std::uint64_t offset, std::uint32_t count) const {
  model::check_instances(offset, count, size_);
  const std::uint64_t first = first_ + offset;
  const Mdp made = make_(context, first, count);
  if (made.instances() != count) {
    throw InvalidArgument(fmt::format("the family made {} instances from number {} on; expected {}",
                                      made.instances(), first, count));
  }
  // Chunks that all began at number 0 would share their random draws.
  return made.first_instance() == first ? made : model::renumbered(made, first);
}

Mdp Family::make_all(const Context& context) const {
  model::check_range("the number of instances in one batch", size_, 1, kMaxRows);
  return make(context, 0, static_cast<std::uint32_t>(size_));
}

void Family::for_each_chunk(const Context& context,
                            const std::function<void(const Mdp&)>& visit) const {
  if (size_ == 1) return visit(make_all(context));
  const std::uint64_t chunk = chunk_size(context, make(context, 0, 1));
  for (std::uint64_t offset = 0; offset < size_; offset += chunk) {
    if (offset > 0) context.report(static_cast<double>(offset) / static_cast<double>(size_));
    visit(make(context, offset, static_cast<std::uint32_t>(std::min(chunk, size_ - offset))));
  }
}

}  // namespace rollcast
