#pragma once

#include <cstdint>
#include <optional>

#include <rollcast/core/generate.hpp>
#include <rollcast/detail/model_data.hpp>
#include <rollcast/envs.hpp>

#include "backend/for_each.hpp"

namespace rollcast::envs {

/// What the instances of a generated family share.
struct Blueprint {
  std::uint64_t states;
  std::uint64_t actions;
  std::uint64_t widest_row = 1;
  std::optional<std::uint32_t> horizon;
  float noise = 0;

  /// @throws InvalidArgument unless one Mdp can hold `count` instances.
  void check_fits(std::uint64_t count) const;
};

/// A batch of generated instances while it is written.
class Draft {
 public:
  /// @throws InvalidArgument, before allocating, if the batch is too large.
  Draft(const Context& context, const Blueprint& blueprint, const Instances& instances);

  template <class Rule>
  [[nodiscard]] Mdp fill(const Rule& rule) && {
    allocate_outcomes(std::size_t{rows()} * rule.width());
    backend::for_each(context_, rows(), grain(), core::FillRows<Rule>{rule, generation()});
    return finish();
  }

 private:
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(shape_.rows()); }
  [[nodiscard]] std::size_t grain() const;
  [[nodiscard]] core::Generation generation();
  void allocate_outcomes(std::size_t count);
  [[nodiscard]] Mdp finish();

  const Context& context_;
  Blueprint blueprint_;
  std::uint64_t seed_;
  core::ModelShape shape_;
  detail::ModelBuffers arrays_;
};

/// The family whose rows `rule` writes. kernels/generate.cu must list the rule.
template <class Rule>
[[nodiscard]] Family generated(const Rule& rule, const Blueprint& blueprint,
                               const Instances& instances) {
  blueprint.check_fits(1);
  return {[=](const Context& context, std::uint64_t first, std::uint32_t count) {
            return Draft(context, blueprint, {count, first, instances.seed}).fill(rule);
          },
          instances.count, instances.first};
}

}  // namespace rollcast::envs
