#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/io.hpp>

#include "io/chunked_file.hpp"
#include "io/format.hpp"
#include "io/npy_format.hpp"
#include "io/output_file.hpp"
#include "io/policy_tables.hpp"

namespace rollcast {
namespace io {
namespace {

/// A policy as the tables of a file: even the uniform one needs a table for each step and instance
/// in which other actions may be available.
class SavedPolicy {
 public:
  SavedPolicy(Mdp mdp, Policy policy) : mdp_(std::move(mdp)), policy_(std::move(policy)) {
    policy_.check_fits(mdp_);
    if (policy_.shape().steps > 1 || mdp_.steps() > 1) shape_.steps = mdp_.horizon().value_or(1);
    if (policy_.shape().instances > 1 || !mdp_.data().info().complete)
      shape_.instances = mdp_.instances();
  }

  void save_csv(const std::filesystem::path& path) const {
    TableWriter table(path);
    if (shape_.instances > 1) table.cell("instance");
    if (shape_.steps > 1) table.cell("step");
    table.row("state", "action", "probability");
    for_each_row([&](std::uint32_t state, At at, std::span<const double> row) {
      for (std::uint32_t action = 0; action < row.size(); ++action) {
        if (row[action] == 0) continue;
        if (shape_.instances > 1) table.cell(mdp_.first_instance() + at.instance);
        if (shape_.steps > 1) table.cell(at.step);
        table.row(mdp_.state_names()[state], mdp_.action_names()[action], row[action]);
      }
    });
    table.commit();
  }

  void save_npy(const std::filesystem::path& path) const {
    OutputFile file(path);
    if (shape_.instances == 1 && shape_.steps == 1 && is_deterministic()) {
      const std::vector<std::int32_t> actions = lowest_actions(mdp_, policy_, shape_);
      file.write(NpyHeader{'i', sizeof(std::int32_t), {mdp_.states()}}.bytes());
      file.write(as_chars(std::span(actions)));
      return file.commit();
    }
    // With a batch, a single leading axis could be taken for the instances.
    const bool both_axes = shape_.instances > 1 || (shape_.steps > 1 && mdp_.instances() > 1);
    Shape axes{shape_.instances, shape_.steps, mdp_.states(), mdp_.actions()};
    if (!both_axes) axes.erase(axes.begin(), axes.begin() + (shape_.steps > 1 ? 1 : 2));
    file.write(NpyHeader{'f', sizeof(double), axes}.bytes());
    for_each_instance([&](std::span<const double> tables) { file.write(as_chars(tables)); });
    file.commit();
  }

  void save_npz(const std::filesystem::path& path) const {
    ArrayWriter file(path);
    add_names(file, mdp_);
    if (shape_.instances > 1) append_instance_numbers(file, mdp_);
    if (is_deterministic()) {
      append_actions(file, mdp_, lowest_actions(mdp_, policy_, shape_),
                     {shape_.steps, mdp_.states()});
    } else {
      for_each_instance([&](std::span<const double> tables) {
        file.append("probability", tables, {shape_.steps, mdp_.states(), mdp_.actions()});
      });
    }
    file.commit();
  }

 private:
  /// Calls `visit(state, at, probabilities)` in the order of the file.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for_each_state(shape_, mdp_.states(), [&](std::uint32_t state, At at) {
      visit(state, at, policy_.probabilities(mdp_, state, at));
    });
  }

  /// Calls `visit` with the probabilities of each instance, indexed [step][state][action].
  template <class Visit>
  void for_each_instance(const Visit& visit) const {
    std::vector<double> tables;
    for_each_row([&](std::uint32_t state, At at, std::span<const double> row) {
      tables.insert(tables.end(), row.begin(), row.end());
      if (state + 1 < mdp_.states() || at.step + 1 < shape_.steps) return;
      visit(tables);
      tables.clear();
    });
  }

  [[nodiscard]] bool is_deterministic() const {
    bool mixes = false;
    const core::PolicyView rules = policy_.view();
    for_each_state(shape_, mdp_.states(), [&](std::uint32_t state, At at) {
      if (mixes || rules.rule(at.instance, at.step, state) < core::kMixtureBit) return;
      mixes = std::ranges::count_if(policy_.probabilities(mdp_, state, at),
                                    [](double p) { return p > 0; }) > 1;
    });
    return !mixes;
  }

  Mdp mdp_;
  Policy policy_;
  PolicyShape shape_;
};

}  // namespace
}  // namespace io

void save_policy(const std::filesystem::path& path, const Mdp& mdp, const Policy& policy) {
  using enum io::Format;
  const io::Format format = io::format_of(path, {kCsv, kTsv, kNpy, kNpz});
  const io::SavedPolicy saved(mdp, policy);
  if (format == kNpy) return saved.save_npy(path);
  if (format == kNpz) return saved.save_npz(path);
  saved.save_csv(path);
}

}  // namespace rollcast
