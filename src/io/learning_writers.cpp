#include <vector>

#include <rollcast/io.hpp>

#include "io/curves.hpp"

namespace rollcast {

void save_curves(const std::filesystem::path& path, std::span<const NamedLearning> results) {
  std::vector<io::Curve> curves;
  for (const auto& [name, result] : results) {
    io::Curve& curve = curves.emplace_back(io::Curve{name});
    for (const LearningPoint& point : result.curve) {
      curve.rows.emplace_back(io::CurveRow{point.time})
          .add("value", point.value, result.quantiles)
          .add("optimal_value", result.optimal_value)
          .add("endless_runs", static_cast<double>(point.endless_runs))
          .add("mean_return", point.mean_return, result.quantiles)
          .add(result.counts_episodes ? "steps" : "episodes",
               result.counts_episodes ? point.steps : point.episodes);
    }
  }
  const bool by_episodes = !results.empty() && results.front().result.counts_episodes;
  io::write_curves(path, by_episodes ? "episodes" : "steps", curves, [&](ArrayWriter& file) {
    for (const auto& [name, result] : results)
      file.append("run_value", result.values, {result.values.size()});
  });
}

void save_history(const std::filesystem::path& path, const Mdp& mdp,
                  const LearningHistory& history) {
  const Portion& own = history.portion;
  LogWriter log(path, mdp.instances(), own);
  log.begin(own.ranks == 1 ? mdp
                           : mdp.slice(static_cast<std::uint32_t>(own.first_instance),
                                       static_cast<std::uint32_t>(own.instances)),
            Policy::uniform());
  const Buffer<float> copy =
      history.propensity.on_host() ? Buffer<float>() : history.propensity.to_host();
  log.append(history.steps, copy.size() > 0 ? copy.span() : history.propensity.span());
  log.commit();
}

}  // namespace rollcast
