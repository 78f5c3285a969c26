#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <rollcast/extend/random.hpp>

// What your own types must offer. docs/extending.md says what each member means.
namespace rollcast {

class Mdp;

namespace extend {

/// What a step gives, beside the next state.
struct Feedback {
  double reward = 0;
  bool terminated = false;
};

/// It is copied to the GPU as bytes.
template <class T>
concept PlainData = std::is_trivially_copyable_v<T>;

namespace impl {

struct OptionalNames {
  int observe, final_reward, cell, cells, remember, reset;
};

/// A name is ambiguous here if `T` has it too, even as a template or with overloads.
template <class T>
struct Probe : T, OptionalNames {};

}  // namespace impl

// An optional member goes by its name alone, so that a wrong signature is an error and not ignored.
template <class E>
concept HasObserve = !requires { &impl::Probe<E>::observe; };
template <class E>
concept HasFinalReward = !requires { &impl::Probe<E>::final_reward; };
template <class E>
concept HasCells = !requires {
  &impl::Probe<E>::cell;
  &impl::Probe<E>::cells;
};
template <class P>
concept HasRemember = !requires { &impl::Probe<P>::remember; };
template <class P>
concept HasReset = !requires { &impl::Probe<P>::reset; };

/// Changes to a state that is taken by value would be lost.
template <class E>
concept StepTakesStateByReference =
    !requires(const E environment, typename E::State state, Random& random) {
      environment.step(std::move(state), 0U, random);
    };

template <class E>
concept EnvironmentType =
    PlainData<E> && !std::is_final_v<E> && PlainData<typename E::State> &&
    std::default_initializable<typename E::State> &&
    requires(const E environment, typename E::State& state, std::uint32_t action, Random& random) {
      { environment.actions() } -> std::integral;
      { environment.horizon() } -> std::integral;
      { environment.reset(random) } -> std::same_as<typename E::State>;
      { environment.step(state, action, random) } -> std::same_as<Feedback>;
    } && StepTakesStateByReference<E>;

/// An environment whose states fall into numbered cells, so that a table can act in it.
template <class E>
concept EnvironmentWithCells =
    EnvironmentType<E> && requires(const E environment, const typename E::State& state) {
      { environment.cells() } -> std::integral;
      { environment.cell(state) } -> std::integral;
    };

template <class E>
struct Sight {
  using Type = typename E::State;
};
template <HasObserve E>
struct Sight<E> {
  using Type = decltype(std::declval<const E&>().observe(std::declval<const typename E::State&>()));
};
template <>
struct Sight<Mdp> {
  using Type = std::uint32_t;
};

/// What a policy of your own is shown in `E`.
template <class E>
using Observation = typename Sight<E>::Type;

template <class P, class E>
concept TakesMemoryByReference =
    std::is_empty_v<typename P::Memory> ||
    !(
        requires(const P policy, typename P::Memory memory, const Observation<E>& seen,
                 Random& random) { policy.act(std::move(memory), seen, random); } ||
        requires(const P policy, typename P::Memory memory) {
          policy.remember(std::move(memory), 0U, 0.0F);
        } ||
        requires(const P policy, typename P::Memory memory, Random& random) {
          policy.reset(std::move(memory), random);
        });

template <class P, class E>
concept PolicyFor = PlainData<P> && PlainData<typename P::Memory> &&
                    std::default_initializable<typename P::Memory> &&
                    requires(const P policy, typename P::Memory& memory, const Observation<E>& seen,
                             Random& random) {
                      { policy.act(memory, seen, random) } -> std::integral;
                    } &&
                    TakesMemoryByReference<P, E>;

/// Stands for the policy where only a table acts.
struct NoPolicy {
  struct Memory {};
};

}  // namespace extend
}  // namespace rollcast
