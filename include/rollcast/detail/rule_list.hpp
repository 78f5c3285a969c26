#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rollcast/core/policy_view.hpp>

namespace rollcast::detail {

struct Share {
  std::uint32_t action;
  double probability;
};

/// Owns the arrays of a core::PolicyView, and grows them a rule at a time.
struct RuleList {
  std::vector<std::uint32_t> rules;
  std::vector<std::uint32_t> mixture_begin{0};
  std::vector<std::uint32_t> mixture_action;
  std::vector<double> mixture_probability;

  /// `shares` are positive, sum to 1, and are in the order of their actions. With none, the rule is
  /// uniform.
  void add(std::span<const Share> shares);
  void add_copy(const core::PolicyView& from, std::uint32_t rule);
  /// Copies one table, and repeats it along the dimensions that it lacks.
  void add_table(const core::PolicyView& from, std::uint32_t table, std::uint32_t steps,
                 std::uint32_t states);

  [[nodiscard]] core::PolicyView view(std::uint32_t tables, std::uint32_t steps,
                                      std::uint32_t states) const;

  bool operator==(const RuleList&) const = default;

 private:
  void close_mixture();
};

}  // namespace rollcast::detail
