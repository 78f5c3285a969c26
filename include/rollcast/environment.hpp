#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <rollcast/mdp.hpp>

namespace rollcast {

namespace detail {
class OwnLoop;
}

/// What a policy's table can act in: any Mdp, or code of your own from <rollcast/extend.hpp>.
class Environment {
 public:
  Environment(Mdp mdp);  // NOLINT(google-explicit-constructor): any model is an environment.
  /// @throws InvalidArgument if `loop` steps an environment of its own, and there is no horizon.
  Environment(Mdp tables, std::shared_ptr<const detail::OwnLoop> loop);

  /// The model to make, load and save policies for. For your own environment it is a stand-in that
  /// has a state for each cell, the actions, the horizon and the discount, and no dynamics.
  [[nodiscard]] const Mdp& tables() const { return tables_; }

  [[nodiscard]] Environment with_horizon(std::optional<std::uint32_t> horizon) const;
  [[nodiscard]] Environment with_discount(double discount) const;

  /// Null for an Mdp.
  [[nodiscard]] const std::shared_ptr<const detail::OwnLoop>& loop() const { return loop_; }

 private:
  Mdp tables_;
  std::shared_ptr<const detail::OwnLoop> loop_;
};

/// An environment together with a policy of your own. `extend::fuse` makes one.
struct Fused {
  Environment erased;  ///< Its loop holds the policy, which replaces any table that it is given.

  [[nodiscard]] const Mdp& tables() const { return erased.tables(); }
};

}  // namespace rollcast
