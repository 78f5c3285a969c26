#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/io/result_writers.hpp>

#include "io/chunked_file.hpp"
#include "model/checks.hpp"
#include "model/propensities.hpp"

namespace rollcast {
namespace {

/// Transitions are worked through in blocks that stay in the cache.
constexpr std::size_t kBlockSize = 1U << 14;

constexpr std::uint32_t kMostNumbered = std::numeric_limits<std::uint32_t>::max();

/// Consecutive transitions of a record on the host, and the columns that the record lacks.
struct Stretch {
  const Trajectories* record = nullptr;
  std::size_t first = 0;
  std::size_t size = 0;

  std::vector<std::uint32_t> state, action, next_state, observation, next_observation;
  std::vector<std::uint64_t> episode, instance;
  std::vector<std::uint32_t> step, env;
  std::vector<double> propensity;

  template <class T>
  [[nodiscard]] std::span<const T> of(const Buffer<T>& column) const {
    if (column.size() < first + size) throw InvalidArgument("the record has too few transitions");
    return size == 0 ? std::span<const T>() : column.span().subspan(first, size);
  }

  /// Copies this block of `column`, whose indices must be below `count`.
  void widen(std::vector<std::uint32_t>& to, const IndexBuffer& column, std::string_view what,
             std::uint32_t count) const {
    std::visit([&](const auto& narrow) { to.assign(of(narrow).data(), of(narrow).data() + size); },
               column);
    std::uint32_t largest = 0;
    for (const std::uint32_t index : to) largest = std::max(largest, index);
    model::check_index(what, largest, count);
  }
};

/// Follows the episodes of one Simulator.
class Run {
 public:
  Run(Mdp mdp, Policy policy) : mdp_(std::move(mdp)), propensities_(mdp_, std::move(policy)) {}

  [[nodiscard]] const Mdp& mdp() const { return mdp_; }

  /// The first record sets the number of environments, which are numbered from `envs_so_far`.
  void admit(const Trajectories& record, std::uint64_t& envs_so_far) {
    if (!under_way_.empty() && record.envs != under_way_.size()) {
      throw InvalidArgument(fmt::format("the steps are of {} environments; expected {}, as before",
                                        record.envs, under_way_.size()));
    }
    if (!under_way_.empty()) return;
    if (record.envs == 0 || record.envs % mdp_.instances() != 0) {
      throw InvalidArgument(
          fmt::format("the steps are of {} environments; expected a multiple of {}", record.envs,
                      mdp_.instances()));
    }
    model::check_range("the number of environments in the log", envs_so_far + record.envs, 1,
                       kMostNumbered);
    first_env_ = static_cast<std::uint32_t>(std::exchange(envs_so_far, envs_so_far + record.envs));
    under_way_.resize(record.envs);
    for (std::size_t env = 0; env < record.envs; ++env) {
      under_way_[env].instance = static_cast<std::uint32_t>(env / (record.envs / mdp_.instances()));
    }
  }

  void fill(Stretch& block, std::uint64_t& next_episode, unsigned stride) {
    const Trajectories& record = *block.record;
    block.widen(block.state, record.state, "the recorded state", mdp_.states());
    block.widen(block.action, record.action, "the recorded action", mdp_.actions());
    block.widen(block.next_state, record.next_state, "the recorded state", mdp_.states());
    if (const std::uint32_t count = mdp_.observations(); count > 0) {
      block.widen(block.observation, record.observation, "the recorded observation", count);
      block.widen(block.next_observation, record.next_observation, "the recorded observation",
                  count);
    }
    const std::vector<std::uint32_t>& seen =
        propensities_.observes() ? block.observation : block.state;
    for (auto* column : {&block.episode, &block.instance}) column->resize(block.size);
    for (auto* column : {&block.step, &block.env}) column->resize(block.size);
    block.propensity.resize(block.size);

    const std::span terminated = block.of(record.terminated);
    const std::span truncated = block.of(record.truncated);
    const std::uint32_t horizon = mdp_.horizon().value_or(kMostNumbered);
    const std::uint64_t first_instance = mdp_.first_instance();
    std::uint64_t episodes = next_episode;
    auto env = static_cast<std::uint32_t>(block.first % record.envs);
    for (std::size_t i = 0; i < block.size; ++i, env = env + 1 == record.envs ? 0 : env + 1) {
      Episode& now = under_way_[env];
      if (now.step >= horizon) model::check_index("the recorded step", now.step, horizon);
      if (now.step == 0) now.number = std::exchange(episodes, episodes + stride);
      block.episode[i] = now.number;
      block.step[i] = now.step;
      block.env[i] = first_env_ + env;
      block.instance[i] = first_instance + now.instance;
      block.propensity[i] = propensities_.of(seen[i], block.action[i], {now.step, now.instance});
      now.step = (terminated[i] | truncated[i]) != 0 ? 0 : now.step + 1;
    }
    next_episode = episodes;
  }

 private:
  struct Episode {
    std::uint64_t number = 0;
    std::uint32_t step = 0;
    std::uint32_t instance = 0;
  };

  Mdp mdp_;
  model::Propensities propensities_;
  std::uint32_t first_env_ = 0;
  std::vector<Episode> under_way_;  ///< [environment]
};

void write_header(TableWriter& table, const Mdp& mdp, bool numbered) {
  for (const char* column : {"episode", "step", "state", "action", "reward", "next_state",
                             "terminated", "truncated", "propensity", "env"}) {
    table.cell(column);
  }
  if (numbered) table.cell("instance");
  if (mdp.observations() > 0) table.cell("observation").cell("next_observation");
  table.end_row();
}

void write_rows(TableWriter& table, const Stretch& block, const Mdp& mdp, bool numbered) {
  const Names& states = mdp.state_names();
  const Names& observations = mdp.observation_names();
  const bool observed = mdp.observations() > 0;
  const std::span reward = block.of(block.record->reward);
  const std::span terminated = block.of(block.record->terminated);
  const std::span truncated = block.of(block.record->truncated);
  for (std::size_t i = 0; i < block.size; ++i) {
    table.cell(block.episode[i]).cell(block.step[i]).cell(states[block.state[i]]);
    table.cell(mdp.action_names()[block.action[i]]).cell(reward[i]);
    table.cell(states[block.next_state[i]]).cell(terminated[i]).cell(truncated[i]);
    table.cell(block.propensity[i]).cell(block.env[i]);
    if (numbered) table.cell(block.instance[i]);
    if (observed)
      table.cell(observations[block.observation[i]]).cell(observations[block.next_observation[i]]);
    table.end_row();
  }
}

void write_columns(ArrayWriter& arrays, const Stretch& block, const Mdp& mdp, bool numbered) {
  const Trajectories& record = *block.record;
  const auto append_indices = [&](std::string_view name, const IndexBuffer& column) {
    std::visit([&](const auto& narrow) { arrays.append(name, block.of(narrow)); }, column);
  };
  arrays.append("episode", block.episode);
  arrays.append("step", block.step);
  append_indices("state", record.state);
  append_indices("action", record.action);
  arrays.append("reward", block.of(record.reward));
  append_indices("next_state", record.next_state);
  arrays.append_flags("terminated", block.of(record.terminated));
  arrays.append_flags("truncated", block.of(record.truncated));
  arrays.append("propensity", block.propensity);
  arrays.append("env", block.env);
  if (numbered) arrays.append("instance", block.instance);
  if (mdp.observations() == 0) return;
  append_indices("observation", record.observation);
  append_indices("next_observation", record.next_observation);
}

}  // namespace

struct LogWriter::State {
  io::ChunkedFile file;
  std::uint64_t next_env;
  std::uint64_t next_episode;
  unsigned ranks;  ///< They take the episodes' numbers in turn.
  std::optional<Run> run;
  Stretch block;
};

LogWriter::LogWriter(const std::filesystem::path& path, std::uint64_t instances,
                     const Portion& portion)
    : state_(std::make_unique<State>(
          State{{path, instances > 1}, portion.envs_before, portion.rank, portion.ranks})) {}

LogWriter::LogWriter(const std::filesystem::path& path, Mdp mdp, Policy policy) : LogWriter(path) {
  begin(std::move(mdp), std::move(policy));
}

LogWriter::LogWriter(LogWriter&&) noexcept = default;
LogWriter& LogWriter::operator=(LogWriter&&) noexcept = default;
LogWriter::~LogWriter() = default;

void LogWriter::begin(Mdp chunk, Policy policy) {
  io::ChunkedFile& file = state_->file;
  Run run(std::move(chunk), std::move(policy));
  if (file.admit(run.mdp()) && file.table() != nullptr)
    write_header(*file.table(), run.mdp(), file.numbered());
  state_->run = std::move(run);
}

void LogWriter::append(const Trajectories& steps, std::span<const float> propensities) {
  auto& [file, next_env, next_episode, ranks, run, block] = *state_;
  if (!run) file.place().refuse("steps were appended before the call to begin");
  run->admit(steps, next_env);
  const bool on_host = steps.reward.on_host();
  const Trajectories copy = on_host ? Trajectories() : steps.to_host();
  block.record = on_host ? &steps : &copy;

  // Even no steps make one block, which gives a .npz its columns.
  const std::size_t size = steps.steps * steps.envs;
  if (!propensities.empty())
    model::check_range("the number of propensities", propensities.size(), size, size);
  for (block.first = 0; block.first < std::max<std::size_t>(size, 1); block.first += kBlockSize) {
    block.size = std::min(kBlockSize, size - block.first);
    run->fill(block, next_episode, ranks);
    if (!propensities.empty())
      std::ranges::copy(propensities.subspan(block.first, block.size), block.propensity.begin());
    if (file.table() != nullptr) write_rows(*file.table(), block, run->mdp(), file.numbered());
    if (file.arrays() != nullptr) write_columns(*file.arrays(), block, run->mdp(), file.numbered());
  }
}

void LogWriter::commit() { state_->file.commit(); }

}  // namespace rollcast
