// Built once for each width of vector. See packed.hpp.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <vector>

#include <rollcast/core/action_tables.hpp>
#include <rollcast/core/team.hpp>

#include "solve/packed.hpp"
#include "solve/packed_rows.hpp"

namespace rollcast::cpu::ROLLCAST_ISA {
namespace {

using Task = core::ValueTask<core::BestAction>;

// Vectors hold types of this file alone, so that other processors never share their code.
struct Actions : std::array<std::int64_t, kGroup> {};
struct Switch {
  std::uint32_t state;
};

/// Leaves room in 16 bits for the padding of the last group, and for PackedRows::nowhere.
constexpr std::uint32_t kMostStates = std::numeric_limits<std::uint16_t>::max() - kGroup;
/// Past this many terms for each outcome, the padding outweighs the gain.
constexpr std::size_t kMostPadding = 4;

constexpr auto kLesser = [](Lanes a, Lanes b) { return a < b ? a : b; };
constexpr auto kGreater = [](Lanes a, Lanes b) { return a > b ? a : b; };

/// A core::Extent in each lane, which ignores NaN.
struct Extents {
  Lanes low = core::kUnbounded - Lanes{};
  Lanes high = -low;

  ROLLCAST_INLINE void include(const Group& group) {
    ROLLCAST_UNROLL
    for (std::size_t i = 0; i < kVectors; ++i) {
      low = kLesser(group.vectors[i], low);
      high = kGreater(group.vectors[i], high);
    }
  }

  [[nodiscard]] core::Extent merged() const {
    core::Extent extent;
    for (std::size_t lane = 0; lane < kLanes; ++lane) extent.merge({low[lane], high[lane]});
    return extent;
  }
};

/// Brings the outcomes of the next instance into the cache, a little with each sweep.
struct Prefetcher {
  core::Range left{};

  ROLLCAST_INLINE void fetch(const core::ModelView& model, std::size_t lines) {
    constexpr std::uint32_t kPerLine = 8;
    std::uint32_t next = left.begin;
    for (; lines > 0 && next < left.end; --lines, next += kPerLine) {
      __builtin_prefetch(model.probability + next, 0, 2);
      __builtin_prefetch(model.reward + next, 0, 2);
      __builtin_prefetch(model.entry + next, 0, 2);
    }
    left.begin = next;
  }
};

/// Makes the sweeps of core::TeamSweeper that track no errors, for one instance after another.
class PackedSweeper {
 public:
  explicit PackedSweeper(const Task& task)
      : task_(task), groups_((states() + kGroup - 1) / kGroup), actions_(task.model.actions) {}

  [[nodiscard]] std::uint32_t states() const { return task_.model.states; }

  /// Packs an instance, if it suits.
  [[nodiscard]] bool take(std::uint32_t instance) {
    const std::size_t first_row = task_.model.first_row(instance, 0, 0);
    const std::uint32_t* row_begin = task_.model.row_begin + first_row;
    const std::size_t rows = states() * actions_;
    std::int32_t width = 1;
    for (std::size_t row = 0; row < rows; ++row) {
      width = std::max(width, static_cast<std::int32_t>(row_begin[row + 1] - row_begin[row]));
    }
    instance_ = instance;
    outcomes_ = {row_begin[0], row_begin[rows]};
    const std::size_t terms = groups_ * kGroup * actions_ * width;
    if (terms > std::min(exact::kMostPackedTerms, kMostPadding * outcomes_.size())) return false;
    make_room(width);
    has_idle_states_ = false;
    for (std::size_t group = 0; group < groups_; ++group) {
      pack(group, first_row + group * kGroup * actions_);
    }
    if (instance + 1 < task_.model.instances) next_.left = {outcomes_.end, row_begin[2 * rows]};
    return true;
  }

  [[nodiscard]] core::RowSummary summarize_rows() const {
    const core::ModelView& model = task_.model;
    const auto first = std::bit_cast<std::uint64_t>(model.reward[outcomes_.begin]);
    std::uint64_t differences = 0;
    std::uint32_t entries = 0;
    for (std::size_t i = outcomes_.begin; i < outcomes_.end; ++i) {
      differences |= std::bit_cast<std::uint64_t>(model.reward[i]) ^ first;
      entries |= model.entry[i];
    }
    const bool rewards_share_a_sign = differences >> 63 == 0;
    if (rewards_share_a_sign) {
      return {0, static_cast<std::uint32_t>(rows_.width), entries >= core::kTerminalBit};
    }
    const core::SummarizeRows pass{model, instance_};
    return core::SerialTeam{}.reduce(pass.count(), pass);
  }

  [[nodiscard]] core::SweepSummary back_up(core::Sweep sweep, bool publishes) {
    Extents value;
    Extents change;
    std::uint32_t switches = 0;
    if (sweep.is_first) std::ranges::fill(values_[sweep.side], Group{});
    for (std::size_t group = 0; group < groups_; ++group) {
      const Group best = fill_q(group, sweep);
      values_[1 - sweep.side][group] = best;
      const Group counted = each([](Lanes x, Lanes idle) { return x + idle; }, best, idle_[group]);
      value.include(counted);
      change.include(each([](Lanes now, Lanes before) { return now - before; }, counted,
                          values_[sweep.side][group]));
      if (publishes) {
        write_out(sweep.step, group, best, label(best));
      } else {
        switches = note_switches(group, lowest_reaching(best), switches);
      }
    }
    copy_chosen_rows(switches);
    next_.fetch(task_.model, groups_);
    return {.value = value.merged(),
            .change = change.merged(),
            .most_size = value.merged().farthest(),
            .switches = switches};
  }

  [[nodiscard]] core::Extent follow_for_a_burst(std::uint32_t side) {
    const PackedRows rows = chosen_rows_;
    const double discount = task_.objective.discount;
    const std::size_t groups = groups_;
    for (std::uint32_t i = 0; i < core::kBurst; ++i) {
      const double* next_values = values_of((side + i) % 2);
      Group* values = values_[(side + i + 1) % 2].data();
      for (std::size_t group = 0; group < groups; ++group) {
        values[group] = rows.action_value(group, discount, next_values);
      }
      next_.fetch(task_.model, groups);
    }
    Extents change;
    for (std::size_t group = 0; group < groups; ++group) {
      change.include(each([](Lanes now, Lanes before, Lanes idle) { return now - before + idle; },
                          values_[side][group], values_[1 - side][group], idle_[group]));
    }
    core::Extent extent = change.merged();
    if (has_idle_states_) extent.include(0);
    return extent;
  }

  void shift(std::uint32_t side, double by) {
    for (std::size_t group = 0; group < groups_; ++group) {
      values_[side][group] =
          each([=](Lanes value, Lanes idle) { return idle == 0 ? value + by : value; },
               values_[side][group], idle_[group]);
    }
  }

  /// An instance that comes to this is solved again by a team.
  void shift_and_track(std::uint32_t /*side*/, double /*by*/, double /*error*/) const {}

  void publish(std::uint32_t side) {
    for (std::size_t group = 0; group < groups_; ++group) {
      write_out(0, group, values_[side][group], label(fill_q(group, {0, side, false})));
    }
  }

 private:
  void make_room(std::size_t width) {
    if (width == rows_.width) return;
    for (std::vector<Group>& side : values_) side.resize(groups_ + 1);
    idle_.resize(groups_);
    chosen_.resize(groups_);
    switched_.resize(groups_ * kGroup + 1);
    q_.resize(actions_);
    rewards_.resize(groups_ * (actions_ + 1));
    terms_.resize(rewards_.size() * width);
    chosen_rows_ = {rewards_.data(), terms_.data(), width,
                    static_cast<std::uint32_t>(groups_ * kGroup)};
    rows_ = chosen_rows_.from(groups_);
  }

  [[nodiscard]] std::size_t lanes_of(std::size_t group) const {
    return std::min(kGroup, states() - group * kGroup);
  }

  void pack(std::size_t group, std::size_t first_row) {
    const core::ModelView model = task_.model;
    const PackedRows rows = rows_.from(group * actions_);
    const std::size_t lanes = lanes_of(group);
    idle_[group] = {};
    chosen_[group].fill(-1);
    const std::size_t outcomes =
        model.row_begin[first_row + lanes * actions_] - model.row_begin[first_row];
    if (outcomes == kGroup * actions_ * rows.width) return rows.pack_full_group(model, first_row);
    for (std::size_t lane = 0; lane < kGroup; ++lane, first_row += actions_) {
      if (lane < lanes && model.has_actions(first_row)) {
        rows.pack_lane(lane, model, first_row);
        continue;
      }
      has_idle_states_ = has_idle_states_ || lane < lanes;
      idle_[group][lane] = core::kUndefined;
      chosen_[group][lane] = 0;
      chosen_rows_.from(group).end_lane(lane, 0);
      for (std::size_t action = 0; action < actions_; ++action) rows.from(action).end_lane(lane, 0);
    }
  }

  [[nodiscard]] const double* values_of(std::uint32_t side) const {
    return reinterpret_cast<const double*>(values_[side].data());
  }

  /// Returns the best of them.
  [[nodiscard]] ROLLCAST_INLINE Group fill_q(std::size_t group, core::Sweep sweep) {
    const PackedRows rows = rows_.from(group * actions_);
    const double discount = task_.objective.discount;
    const double* next_values = values_of(sweep.side);
    Group best = each([] { return -core::kUnbounded - Lanes{}; });
    Group* q = q_.data();
    for (std::size_t action = 0, actions = actions_; action < actions; ++action) {
      const Group value =
          sweep.is_first ? rows.reward[action] : rows.action_value(action, discount, next_values);
      q[action] = value;
      best = each(kGreater, value, best);
    }
    return best;
  }

  /// The lowest action whose Q is at least `bar`, as the number of those before it.
  [[nodiscard]] ROLLCAST_INLINE Actions lowest_reaching(const Group& bar) const {
    using Mask = decltype(Lanes{} < Lanes{});
    std::array<Mask, kVectors> counts{};
    std::array<Mask, kVectors> all_below;
    all_below.fill(~Mask{});
    for (std::size_t action = 0; action + 1 < actions_; ++action) {
      ROLLCAST_UNROLL
      for (std::size_t i = 0; i < kVectors; ++i) {
        all_below[i] &= q_[action].vectors[i] < bar.vectors[i];
        counts[i] -= all_below[i];
      }
    }
    return std::bit_cast<Actions>(counts);
  }

  /// As core::BestAction::labelled.
  [[nodiscard]] ROLLCAST_INLINE Actions label(const Group& best) const {
    return lowest_reaching(each(
        [](Lanes x) { return x - core::kTie * kGreater(1 - Lanes{}, kGreater(x, -x)); }, best));
  }

  /// Adds to the `count` states that have switched, without a branch, which would be taken at
  /// random.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t note_switches(std::size_t group,
                                                            const Actions& actions,
                                                            std::uint32_t count) {
    Switch* switched = switched_.data();
    Actions& chosen = chosen_[group];
    ROLLCAST_UNROLL
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      switched[count].state = static_cast<std::uint32_t>(group * kGroup + lane);
      count += actions[lane] != chosen[lane] ? 1 : 0;
    }
    chosen = actions;
    return count;
  }

  /// Keeps the chosen rows together, so that following them reads nothing else.
  void copy_chosen_rows(std::uint32_t switches) const {
    const PackedRows from = rows_;
    const PackedRows to = chosen_rows_;
    for (std::uint32_t i = 0; i < switches; ++i) {
      const std::size_t group = switched_[i].state / kGroup;
      const std::size_t lane = switched_[i].state % kGroup;
      to.from(group).copy_lane(lane, from.from(group * actions_ + chosen_[group][lane]));
    }
  }

  ROLLCAST_INLINE void write_out(std::uint32_t step, std::size_t group, const Group& values,
                                 const Actions& labels) const {
    const std::size_t first = task_.offset(instance_, step) + group * kGroup;
    const std::size_t lanes = lanes_of(group);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      task_.values[first + lane] = values[lane];
      task_.labels[first + lane] = static_cast<std::uint32_t>(labels[lane]);
    }
  }

  Task task_;
  std::size_t groups_;
  std::size_t actions_;
  std::uint32_t instance_ = 0;
  core::Range outcomes_{};
  bool has_idle_states_ = false;
  Prefetcher next_;

  PackedRows rows_{};           ///< [group][action]
  PackedRows chosen_rows_{};    ///< [group]
  std::vector<Group> rewards_;  ///< These two hold both kinds of rows.
  std::vector<Term> terms_;
  std::array<std::vector<Group>, 2> values_;  ///< [side][group], and a last group of zeros.
  std::vector<Group> idle_;  ///< [group]; NaN for padding and for a state with no action, else 0.
  std::vector<Actions> chosen_;  ///< [group]
  std::vector<Switch> switched_;
  std::vector<Group> q_;  ///< [action], of one group.
};

}  // namespace

std::uint32_t solve_packed(const Task& task, core::Range instances, core::Accuracy* results) {
  // Tables that depend on the step are used once each, which does not repay packing them.
  if (task.model.steps > 1 || task.model.states > kMostStates) return 0;
  PackedSweeper sweeper(task);
  std::uint32_t instance = instances.begin;
  for (; instance < instances.end && sweeper.take(instance); ++instance) {
    core::ValueProgress progress;
    while (!progress.done() && !progress.tracks()) {
      core::advance_untracked(sweeper, task.objective, progress);
    }
    if (!progress.done()) break;
    results[instance] = progress.result;
  }
  return instance - instances.begin;
}

}  // namespace rollcast::cpu::ROLLCAST_ISA
