#include <string>
#include <vector>

#include <rollcast/core/deep_sea.hpp>
#include <rollcast/envs.hpp>

#include "envs/generate.hpp"
#include "envs/grid.hpp"

namespace rollcast {

Family deepsea(const DeepSeaOptions& options, const Instances& instances) {
  const core::DeepSeaRule rule{{envs::checked_side(options.size), options.size}};
  return envs::generated({.states = rule.sea.cells(), .actions = 2, .horizon = options.size},
                         instances, [rule](envs::Draft& draft) { return draft.fill(rule); });
}

std::vector<Grid> deepsea_maps(const DeepSeaOptions& options, const Instances& instances) {
  std::string cells(std::size_t{envs::checked_side(options.size)} * options.size, '0');
  envs::check_listable(instances, envs::bytes_of_square_grid(options.size));
  const auto key = core::PhiloxKey::from_seed(instances.seed);
  std::vector<Grid> maps;
  maps.reserve(instances.count);
  for (std::uint64_t i = 0; i < instances.count; ++i) {
    for (std::uint32_t cell = 0; cell < cells.size(); ++cell) {
      cells[cell] =
          core::DeepSeaRule::right_action({key, instances.first + i}, cell) == 0 ? '0' : '1';
    }
    maps.push_back(envs::fold_into_rows(cells, options.size));
  }
  return maps;
}

}  // namespace rollcast
