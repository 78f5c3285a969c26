#include <span>
#include <utility>
#include <vector>

#include <rollcast/detail/model_data.hpp>
#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "files/npy_format.hpp"
#include "files/output_file.hpp"
#include "io/chunked_file.hpp"
#include "io/policy_tables.hpp"
#include "model/policy_rows.hpp"

namespace rollcast {
namespace io {
namespace {

/// A policy as the tables of a file: even the uniform one needs a table for each step and instance
/// in which other actions may be available.
class SavedPolicy {
 public:
  SavedPolicy(Mdp mdp, Policy policy)
      : mdp_(std::move(mdp)),
        policy_(std::move(policy)),
        shape_(policy_.shape()),
        rows_(model::table_rows(mdp_, shape_)) {
    policy_.check_fits(mdp_);
    if (shape_.steps > 1 || (!shape_.observes && mdp_.steps() > 1))
      shape_.steps = mdp_.horizon().value_or(1);
    if (!shape_.observes && !mdp_.data().info().complete) shape_.instances = mdp_.instances();
  }

  void save_csv(const std::filesystem::path& path) const {
    TableWriter table(path);
    if (shape_.instances > 1) table.cell("instance");
    if (shape_.steps > 1) table.cell("step");
    table.row(model::row_kind(shape_), "action", "probability");
    Acts acts(mdp_, policy_);
    for_each_state(shape_, rows_, [&](std::uint32_t row, At at) {
      acts.for_each(row, at, [&](std::uint32_t action, double probability) {
        if (shape_.instances > 1) table.cell(mdp_.first_instance() + at.instance);
        if (shape_.steps > 1) table.cell(at.step);
        table.row(model::row_names(mdp_, shape_)[row], mdp_.action_names()[action], probability);
      });
    });
    table.commit();
  }

  void save_npy(const std::filesystem::path& path) const {
    if (shape_.observes) {
      Place{&path}.refuse(
          "a .npy cannot say that a policy goes by observations; save a CSV or a .npz");
    }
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
    if (shape_.observes) file.add_scalar("observes", 1);
    if (shape_.instances > 1) append_instance_numbers(file, mdp_);
    if (is_deterministic()) {
      append_actions(file, mdp_, lowest_actions(mdp_, policy_, shape_), {shape_.steps, rows_});
    } else {
      for_each_instance([&](std::span<const double> tables) {
        file.append("probability", tables, {shape_.steps, rows_, mdp_.actions()});
      });
    }
    file.commit();
  }

 private:
  /// Calls `visit` with the probabilities of each instance, indexed [step][state][action].
  template <class Visit>
  void for_each_instance(const Visit& visit) const {
    Acts acts(mdp_, policy_);
    std::vector<double> tables;
    for_each_state(shape_, rows_, [&](std::uint32_t row, At at) {
      const std::size_t first = tables.size();
      tables.resize(first + mdp_.actions());
      acts.for_each(row, at, [&](std::uint32_t action, double p) { tables[first + action] = p; });
      if (row + 1 < rows_ || at.step + 1 < shape_.steps) return;
      visit(tables);
      tables.clear();
    });
  }

  [[nodiscard]] bool is_deterministic() const {
    Acts acts(mdp_, policy_);
    bool mixes = false;
    for_each_state(shape_, rows_, [&](std::uint32_t row, At at) {
      if (mixes) return;
      std::uint32_t count = 0;
      acts.for_each(row, at, [&](std::uint32_t /*action*/, double /*probability*/) { ++count; });
      mixes = count > 1;
    });
    return !mixes;
  }

  Mdp mdp_;
  Policy policy_;
  PolicyShape shape_;
  std::uint32_t rows_;  ///< Of one table.
};

}  // namespace
}  // namespace io

constexpr auto kPolicyFormats = {io::Format::kCsv, io::Format::kTsv, io::Format::kNpy,
                                 io::Format::kNpz};

void check_can_save_policy(const std::filesystem::path& path) {
  io::format_of(path, kPolicyFormats);
  io::check_writable(path);
}

void save_policy(const std::filesystem::path& path, const Mdp& mdp, const Policy& policy) {
  using enum io::Format;
  const io::Format format = io::format_of(path, kPolicyFormats);
  const io::SavedPolicy saved(mdp, policy);
  if (format == kNpy) return saved.save_npy(path);
  if (format == kNpz) return saved.save_npz(path);
  saved.save_csv(path);
}

}  // namespace rollcast
