#pragma once

#include <cstddef>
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
  std::uint32_t widest_row = 1;
  std::optional<std::uint32_t> horizon;
  core::Range starts{0, 1};  ///< The states in which episodes start, all as likely.
  float noise = 0;

  /// @throws InvalidArgument unless one Mdp can hold `count` instances.
  void check_fits(std::uint64_t count) const;
};

/// Refuses to list the tasks of `instances`, `bytes` each, if they do not exist or fit.
void check_listable(const Instances& instances, std::uint64_t bytes);

/// A batch of generated instances while it is written.
class Draft {
 public:
  /// @throws InvalidArgument, before allocating, if the batch is too large.
  Draft(const Context& context, const Blueprint& blueprint, const Instances& instances);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const Instances& instances() const { return instances_; }

  /// Has `rule` write the rows, and waits for it. kernels/generate.cu must list the rule.
  template <class Rule>
  [[nodiscard]] Mdp fill(const Rule& rule) {
    if constexpr (core::Ragged<Rule>) {
      backend::for_each(context_, rows(), grain(), core::MeasureRows<Rule>{rule, generation()});
      allocate_outcomes(context_.engine()->sizes_to_offsets(arrays_.row_begin.data(), rows()));
    } else {
      allocate_outcomes(std::size_t{rows()} * blueprint_.widest_row);
    }
    backend::for_each(context_, rows(), grain(), core::FillRows<Rule>{rule, generation()});
    return finish();
  }

 private:
  [[nodiscard]] core::ModelShape shape() const;
  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(shape().rows()); }
  [[nodiscard]] std::size_t grain() const;
  [[nodiscard]] core::Generation generation();
  void allocate_outcomes(std::size_t count);
  [[nodiscard]] Mdp finish();

  Context context_;
  Blueprint blueprint_;
  Instances instances_;
  detail::ModelBuffers arrays_;
};

/// The family whose batches `write(draft)` returns.
template <class Write>
[[nodiscard]] Family generated(const Blueprint& blueprint, const Instances& instances,
                               const Write& write) {
  blueprint.check_fits(1);
  return {[=](const Context& context, std::uint64_t first, std::uint32_t count) {
            Draft draft(context, blueprint, {count, first, instances.seed});
            return write(draft);
          },
          instances.count, instances.first};
}

}  // namespace rollcast::envs
