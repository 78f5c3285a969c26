#pragma once

#include <cstdint>
#include <memory>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/stepper.hpp>
#include <rollcast/view.hpp>

namespace rollcast {

/// Lists of equal length. `instance` and `step` may be empty where the model has only one.
struct Queries {
  View<std::uint32_t> instance;  ///< Counted from the model's first.
  View<std::uint32_t> state;
  View<std::uint32_t> action;
  View<std::uint32_t> step;
};

struct SamplerOptions {
  std::uint64_t seed = 0;
  /// Queries are numbered on from this. A draw depends on its query, its number and the seed alone.
  std::uint64_t first_query = 0;
};

/// The simulator setting, or generative model: independent draws from any (state, action), with no
/// episode around them.
class Sampler {
 public:
  /// `auto` is the CPU here, since it decides where the results lie.
  Sampler(const Context& context, const Mdp& mdp, const SamplerOptions& options = {});
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  /// One outcome for each query, in the memory of the back end. Waits for them.
  /// @throws InvalidArgument naming the first query that is out of range or unavailable.
  [[nodiscard]] Outcomes draw(const Queries& queries);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rollcast
