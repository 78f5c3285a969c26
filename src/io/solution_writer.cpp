#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <rollcast/io.hpp>

#include "io/policy_tables.hpp"
#include "io/state_file.hpp"

namespace rollcast {
namespace {

PolicyShape tables_of(const Mdp& chunk) {
  return {.steps = chunk.horizon().value_or(1), .instances = chunk.instances()};
}

void check_values(const io::StateFile& file, const Mdp& chunk, const Values& values) {
  const std::uint32_t steps = chunk.horizon().value_or(1);
  if (values.observations > 0 && values.observations != chunk.observations()) {
    file.place().refuse(fmt::format("the values are for {} observations; expected {}",
                                    values.observations, chunk.observations()));
  }
  const std::size_t expected =
      std::size_t{chunk.instances()} * steps * chunk.states() * std::max(values.observations, 1U);
  if (values.steps != steps || values.state_values.size() != expected ||
      values.instance_values.size() != chunk.instances()) {
    file.place().refuse(fmt::format(
        "the values are for {} instances, {} steps and {} states; expected {}, {} and {}",
        values.instance_values.size(), values.steps, values.states, chunk.instances(), steps,
        chunk.states()));
  }
}

void append_values(ArrayWriter& arrays, const Values& values) {
  ArrayWriter::Shape shape{values.steps, values.states};
  if (values.observations > 0) shape.push_back(values.observations);
  arrays.append("value", values.state_values, shape);
  arrays.append("start_value", values.instance_values);
}

}  // namespace

SolutionWriter::SolutionWriter(const std::filesystem::path& path, std::uint64_t instances)
    : file_(std::make_unique<io::StateFile>(path, instances > 1)) {}
SolutionWriter::SolutionWriter(SolutionWriter&&) noexcept = default;
SolutionWriter& SolutionWriter::operator=(SolutionWriter&&) noexcept = default;
SolutionWriter::~SolutionWriter() = default;

void SolutionWriter::append(const Mdp& chunk, const Solution& solution, const Context& context) {
  check_values(*file_, chunk, solution);
  solution.policy.check_fits(chunk);
  if (solution.policy.shape().observes) {
    file_->place().refuse("the solution's policy goes by observations; expected one over states");
  }
  const std::vector<std::int32_t> labels =
      io::lowest_actions(chunk, solution.policy, tables_of(chunk));
  file_->begin(chunk, solution.steps, {"action", "value"});

  if (ArrayWriter* arrays = file_->arrays()) {
    const std::vector<std::uint8_t> optimal = optimal_action_mask(context, chunk, solution);
    io::append_actions(*arrays, chunk, labels, {solution.steps, chunk.states()});
    arrays->append_flags("optimal", optimal, {solution.steps, chunk.states(), chunk.actions()});
    append_values(*arrays, solution);
    return;
  }
  std::size_t i = 0;
  io::for_each_state(tables_of(chunk), chunk.states(), [&](std::uint32_t state, At at) {
    file_->row_of(chunk, state, at)
        .row(labels[i] == io::kNoAction ? "" : chunk.action_names()[labels[i]],
             solution.state_values[i]);
    ++i;
  });
}

void SolutionWriter::commit() { file_->commit(); }

ValuesWriter::ValuesWriter(const std::filesystem::path& path, std::uint64_t instances)
    : file_(std::make_unique<io::StateFile>(path, instances > 1)) {}
ValuesWriter::ValuesWriter(ValuesWriter&&) noexcept = default;
ValuesWriter& ValuesWriter::operator=(ValuesWriter&&) noexcept = default;
ValuesWriter::~ValuesWriter() = default;

void ValuesWriter::append(const Mdp& chunk, const Values& values) {
  check_values(*file_, chunk, values);
  if (values.observations > 0) {
    file_->begin(chunk, values.steps, {"observation", "value"});
  } else {
    file_->begin(chunk, values.steps, {"value"});
  }
  if (ArrayWriter* arrays = file_->arrays()) return append_values(*arrays, values);
  auto value = values.state_values.begin();
  io::for_each_state(tables_of(chunk), chunk.states(), [&](std::uint32_t state, At at) {
    if (values.observations == 0) file_->row_of(chunk, state, at).row(*value++);
    for (std::uint32_t seen = 0; seen < values.observations; ++seen, ++value) {
      if (std::isnan(*value)) continue;
      file_->row_of(chunk, state, at).row(chunk.observation_names()[seen], *value);
    }
  });
}

void ValuesWriter::commit() { file_->commit(); }

void save_values(const std::filesystem::path& path, const Mdp& mdp, const Values& values) {
  ValuesWriter file(path);
  file.append(mdp, values);
  file.commit();
}

}  // namespace rollcast
