#pragma once

#include <cstdint>
#include <memory>

#include <rollcast/clone.hpp>
#include <rollcast/environment.hpp>
#include <rollcast/extend/concepts.hpp>
#include <rollcast/extend/fused_loop.hpp>
#include <rollcast/simulate.hpp>

// Fuses an environment or a policy of your own into the loop that steps it. Link rollcast::extend.
// Each function throws InvalidArgument for a size or a horizon that is out of range.
namespace rollcast::extend {

/// Unlike those of <cmath>, these give the same bits on every back end.
using core::cos_of;
using core::exp_of;
using core::log_of;
using core::sin_of;

namespace impl {

template <class E, class P>
Environment erase(const E& environment, const P& policy) {
  std::int64_t cells = 1;
  if constexpr (HasCells<E>) cells = static_cast<std::int64_t>(environment.cells());
  return {detail::stand_in(cells, static_cast<std::int64_t>(environment.actions()),
                           static_cast<std::int64_t>(environment.horizon())),
          std::make_shared<FusedLoop<E, P>>(Code<E, P>{{environment}, policy})};
}

}  // namespace impl

/// For policies and experts that are tables over its cells.
template <EnvironmentWithCells E>
[[nodiscard]] Environment environment(const E& own) {
  return impl::erase(own, NoPolicy{});
}

template <EnvironmentType E, PolicyFor<E> P>
[[nodiscard]] Fused fuse(const E& own, const P& policy, double discount = 1) {
  return {impl::erase(own, policy).with_discount(discount)};
}

/// The policy sees the observation, or in a model without any the state.
template <PolicyFor<Mdp> P>
[[nodiscard]] Fused fuse(const Mdp& mdp, const P& policy) {
  return {{mdp, std::make_shared<impl::FusedLoop<Mdp, P>>(impl::Code<Mdp, P>{{}, policy})}};
}

}  // namespace rollcast::extend
