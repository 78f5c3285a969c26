#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <rollcast/core/lake.hpp>
#include <rollcast/envs.hpp>
#include <rollcast/error.hpp>
#include <rollcast/mdp_builder.hpp>

#include "envs/generate.hpp"
#include "envs/grid.hpp"
#include "model/checks.hpp"

namespace rollcast {
namespace {

constexpr std::uint32_t kLakeHorizon = 100;

envs::Blueprint checked_blueprint(const RandomLakeOptions& options) {
  const std::uint32_t side = envs::checked_side(options.size, 2);
  const bool valid = options.frozen > 0 && options.frozen <= 1;  // False for NaN.
  if (!valid) {
    throw InvalidArgument(
        fmt::format("frozen is {}; expected above 0, and at most 1", options.frozen));
  }
  const envs::Blueprint blueprint{std::uint64_t{side} * side, core::kLakeActions,
                                  options.slippery ? 3U : 1U, kLakeHorizon};
  blueprint.check_fits(1);
  return blueprint;
}

/// The maps of `instances`, one after another.
Buffer<char> draw_maps(const Context& context, const RandomLakeOptions& options,
                       const Instances& instances) {
  constexpr std::size_t kCellsAtATime = 1U << 12;
  const core::RandomLakes lakes{core::PhiloxKey::from_seed(instances.seed),
                                instances.first,
                                {options.size, options.size},
                                static_cast<std::uint64_t>(options.frozen * 0x1p32)};
  const auto count = static_cast<std::uint32_t>(instances.count);
  const std::uint32_t cells = count * lakes.lake.cells();
  Buffer<std::uint32_t> seen(context, cells);
  Buffer<std::uint32_t> pending(context, cells);
  Buffer<std::uint32_t> attempts(context, count);
  seen.zero();
  backend::for_each(context, count, kCellsAtATime / lakes.lake.cells() + 1,
                    core::FindCrossings{lakes, seen.data(), pending.data(), attempts.data()});
  Buffer<char> maps(context, cells);
  backend::for_each(context, cells, kCellsAtATime,
                    core::DrawLakes{lakes, attempts.data(), maps.data()});
  if (context.engine()->largest(attempts.data(), count) == core::kNoCrossing) {
    throw InvalidArgument(
        fmt::format("with frozen={1}, too few {0}x{0} maps have a path to the goal; expected more "
                    "ice or a smaller size",
                    options.size, options.frozen));
  }
  return maps;
}

}  // namespace

Grid frozenlake_4x4() { return {{"SFFF", "FHFH", "FFFH", "HFFG"}}; }

Grid frozenlake_8x8() {
  return {{"SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF",
           "FFFHFFFG"}};
}

Mdp frozenlake(const Grid& grid, bool slippery) {
  const envs::Board board(grid, envs::kFrozenLakeLegend);
  const core::LakeRule rule{board.lattice(), slippery, board.cells().data()};
  MdpBuilder builder(board.states(), core::kLakeActions);
  board.add_starts(builder);
  for (std::uint32_t state = 0; state < board.states(); ++state) {
    for (std::uint32_t action = 0; action < core::kLakeActions; ++action) {
      rule.for_each_term(0, state, action, [&](const core::Term& term) {
        builder.add(state, action, {term.probability, term.next_state, term.reward, term.terminal});
      });
    }
  }
  return builder.build().with_horizon(grid == frozenlake_8x8() ? 2 * kLakeHorizon : kLakeHorizon);
}

Family random_frozenlake(const RandomLakeOptions& options, const Instances& instances) {
  Family family =
      envs::generated(checked_blueprint(options), instances, [options](envs::Draft& draft) {
        const Buffer<char> maps = draw_maps(draft.context(), options, draft.instances());
        return draft.fill(
            core::LakeRule{{options.size, options.size}, options.slippery, maps.data()});
      });
  // Hopeless options are refused after one search, not after one for each instance of a batch.
  draw_maps(Context::reference(), options, {1, instances.first, instances.seed});
  return family;
}

std::vector<Grid> random_frozenlake_maps(const RandomLakeOptions& options,
                                         const Instances& instances) {
  const std::size_t cells = checked_blueprint(options).states;
  envs::check_listable(instances, envs::bytes_of_square_grid(options.size));
  const Context host = Context::reference();
  std::vector<Grid> maps;
  maps.reserve(instances.count);
  for (std::uint64_t i = 0; i < instances.count; ++i) {
    const Buffer<char> map = draw_maps(host, options, {1, instances.first + i, instances.seed});
    maps.push_back(envs::fold_into_rows({map.data(), cells}, options.size));
  }
  return maps;
}

}  // namespace rollcast
