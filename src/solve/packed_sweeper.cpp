// Built once for each width of vector. See packed.hpp.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include <omp.h>

#include <rollcast/core/action_tables.hpp>
#include <rollcast/core/team.hpp>

#include "solve/packed.hpp"
#include "solve/packed_rows.hpp"

namespace rollcast::exact::ROLLCAST_ISA {
namespace {

using Task = core::ValueTask<core::BestAction>;

using Actions = std::array<std::int64_t, kGroup>;

/// Threads take an instance's groups in pieces of at most this many groups, and about this many
/// terms.
constexpr std::size_t kGroupsInAPiece = 256;
constexpr std::size_t kTermsInAPiece = 1U << 12;
/// Fewer do not repay packing.
constexpr std::uint32_t kFewestSweeps = 6;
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

/// The states of a piece whose action has changed.
struct Switches {
  std::array<std::uint32_t, kGroupsInAPiece * kGroup + 1> states;
  std::uint32_t count = 0;

  /// It has no branch, which would be taken at random.
  ROLLCAST_INLINE void note(std::size_t group, const Actions& before, const Actions& now) {
    std::uint32_t found = count;
    ROLLCAST_UNROLL
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      states[found] = static_cast<std::uint32_t>(group * kGroup + lane);
      found += now[lane] != before[lane] ? 1 : 0;
    }
    count = found;
  }
};

/// Makes the sweeps of core::TeamSweeper that track no errors, for one instance after another.
class PackedSweeper {
 public:
  PackedSweeper(const Task& task, unsigned threads, PackedRoom& room)
      : task_(task),
        threads_(threads),
        room_(&room),
        groups_((states() + kGroup - 1) / kGroup),
        actions_(task.model.actions) {}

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
    if (terms > kMostPadding * outcomes_.size() || !make_room(width)) return false;
    has_idle_states_ = in_pieces<Idleness>([&](Piece piece) {
                         Idleness found;
                         for (std::size_t group = piece.begin; group < piece.end; ++group) {
                           found.merge(pack(group, first_row + group * kGroup * actions_));
                         }
                         return found;
                       }).any;
    if (instance + 1 < task_.model.instances && piece_ >= groups_)
      next_.left = {outcomes_.end, row_begin[2 * rows]};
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
    if (sweep.is_first) std::fill_n(values_[sweep.side], groups_, Group{});
    next_.fetch(task_.model, groups_);
    return in_pieces<core::SweepSummary>(
        [&](Piece piece) { return back_up(piece, sweep, publishes); });
  }

  [[nodiscard]] core::Extent follow_for_a_burst(std::uint32_t side) {
    core::Extent change;
    for (std::uint32_t i = 0; i < core::kBurst; ++i) {
      next_.fetch(task_.model, groups_);
      change = in_pieces<core::Extent>([&](Piece piece) {
        follow(piece, (side + i) % 2);
        return i + 1 == core::kBurst ? change_in(piece, side) : core::Extent{};
      });
    }
    if (has_idle_states_) change.include(0);
    return change;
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
    in_pieces<Idleness>([&](Piece piece) {
      for (std::size_t group = piece.begin; group < piece.end; ++group) {
        write_out(0, group, values_[side][group],
                  label(piece.q, fill_q(piece.q, group, {0, side, false})));
      }
      return Idleness{};
    });
  }

 private:
  struct Piece {
    std::size_t begin;
    std::size_t end;
    Group* q;  ///< [action], the thread's own room for the Q of one group.
  };

  struct Idleness {
    bool any = false;
    void merge(Idleness other) { any = any || other.any; }
  };

  /// Merges what `work` returns for each piece. A thread takes the same ones in every sweep.
  template <class Summary, class Work>
  ROLLCAST_INLINE Summary in_pieces(const Work& work) const {
    Summary whole;
    const auto take_share = [&](std::size_t thread, std::size_t threads) {
      const std::size_t end = groups_ * (thread + 1) / threads;
      Summary own;
      for (std::size_t begin = groups_ * thread / threads; begin < end; begin += piece_) {
        own.merge(work(Piece{begin, std::min(begin + piece_, end), q_ + thread * actions_}));
      }
      return own;
    };
    if (threads_ == 1) return take_share(0, 1);
#pragma omp parallel num_threads(threads_)
    {
      const Summary own = take_share(omp_get_thread_num(), omp_get_num_threads());
#pragma omp critical(rollcast_packed)
      whole.merge(own);
    }
    return whole;
  }

  [[nodiscard]] core::SweepSummary back_up(Piece piece, core::Sweep sweep, bool publishes) const {
    Extents value;
    Extents change;
    Switches switches;
    for (std::size_t group = piece.begin; group < piece.end; ++group) {
      const Group best = fill_q(piece.q, group, sweep);
      values_[1 - sweep.side][group] = best;
      const Group counted = each([](Lanes x, Lanes idle) { return x + idle; }, best, idle_[group]);
      value.include(counted);
      change.include(each([](Lanes now, Lanes before) { return now - before; }, counted,
                          values_[sweep.side][group]));
      if (publishes) {
        write_out(sweep.step, group, best, label(piece.q, best));
      } else {
        switches.note(group, std::exchange(chosen_[group], lowest_reaching(piece.q, best)),
                      chosen_[group]);
      }
    }
    copy_chosen_rows(switches);
    return {.value = value.merged(),
            .change = change.merged(),
            .most_size = value.merged().farthest(),
            .switches = switches.count};
  }

  ROLLCAST_INLINE void follow(Piece piece, std::uint32_t side) const {
    const PackedRows rows = chosen_rows_;
    const double discount = task_.objective.discount;
    const double* next_values = values_of(side);
    Group* values = values_[1 - side];
    for (std::size_t group = piece.begin; group < piece.end; ++group) {
      values[group] = rows.action_value(group, discount, next_values);
    }
  }

  [[nodiscard]] core::Extent change_in(Piece piece, std::uint32_t side) const {
    Extents change;
    for (std::size_t group = piece.begin; group < piece.end; ++group) {
      change.include(each([](Lanes now, Lanes before, Lanes idle) { return now - before + idle; },
                          values_[side][group], values_[1 - side][group], idle_[group]));
    }
    return change.merged();
  }

  [[nodiscard]] bool make_room(std::size_t width) {
    if (width == rows_.width) return true;
    const std::size_t rows = groups_ * (actions_ + 1);
    const auto for_each_array = [&](const auto& visit) {
      visit(values_[0], groups_ + 1);
      visit(values_[1], groups_ + 1);
      visit(idle_, groups_);
      visit(chosen_, groups_);
      visit(q_, threads_ * actions_);
      visit(chosen_rows_.reward, rows);
      visit(chosen_rows_.terms, rows * width);
    };
    std::size_t bytes = 0;
    for_each_array([&]<class T>(T* /*array*/, std::size_t count) { bytes += count * sizeof(T); });
    std::byte* free = room_->take(bytes);
    if (free == nullptr) return false;
    for_each_array([&]<class T>(T*& array, std::size_t count) {
      array = reinterpret_cast<T*>(std::exchange(free, free + count * sizeof(T)));
    });
    chosen_rows_.width = width;
    chosen_rows_.nowhere = static_cast<std::uint32_t>(groups_ * kGroup);
    rows_ = chosen_rows_.from(groups_);
    piece_ = std::min(kTermsInAPiece / (actions_ * width) + 1, kGroupsInAPiece);
    return true;
  }

  [[nodiscard]] std::size_t lanes_of(std::size_t group) const {
    return std::min(kGroup, states() - group * kGroup);
  }

  [[nodiscard]] Idleness pack(std::size_t group, std::size_t first_row) const {
    const core::ModelView model = task_.model;
    const PackedRows rows = rows_.from(group * actions_);
    const std::size_t lanes = lanes_of(group);
    idle_[group] = {};
    chosen_[group].fill(-1);
    const std::size_t outcomes =
        model.row_begin[first_row + lanes * actions_] - model.row_begin[first_row];
    if (outcomes == kGroup * actions_ * rows.width) {
      rows.pack_full_group(model, first_row);
      return {};
    }
    Idleness found;
    for (std::size_t lane = 0; lane < kGroup; ++lane, first_row += actions_) {
      if (lane < lanes && model.has_actions(first_row)) {
        rows.pack_lane(lane, model, first_row);
        continue;
      }
      found.merge({lane < lanes});
      idle_[group][lane] = core::kUndefined;
      chosen_[group][lane] = 0;
      chosen_rows_.from(group).end_lane(lane, 0);
      for (std::size_t action = 0; action < actions_; ++action) rows.from(action).end_lane(lane, 0);
    }
    return found;
  }

  [[nodiscard]] const double* values_of(std::uint32_t side) const {
    return reinterpret_cast<const double*>(values_[side]);
  }

  /// Returns the best of them.
  [[nodiscard]] ROLLCAST_INLINE Group fill_q(Group* q, std::size_t group, core::Sweep sweep) const {
    const PackedRows rows = rows_.from(group * actions_);
    const double discount = task_.objective.discount;
    const double* next_values = values_of(sweep.side);
    Group best = each([] { return -core::kUnbounded - Lanes{}; });
    for (std::size_t action = 0, actions = actions_; action < actions; ++action) {
      const Group value =
          sweep.is_first ? rows.reward[action] : rows.action_value(action, discount, next_values);
      q[action] = value;
      best = each(kGreater, value, best);
    }
    return best;
  }

  /// The lowest action whose Q is at least `bar`, as the number of those before it.
  [[nodiscard]] ROLLCAST_INLINE Actions lowest_reaching(const Group* q, const Group& bar) const {
    using Mask = decltype(Lanes{} < Lanes{});
    std::array<Mask, kVectors> counts{};
    std::array<Mask, kVectors> all_below;
    all_below.fill(~Mask{});
    for (std::size_t action = 0; action + 1 < actions_; ++action) {
      ROLLCAST_UNROLL
      for (std::size_t i = 0; i < kVectors; ++i) {
        all_below[i] &= q[action].vectors[i] < bar.vectors[i];
        counts[i] -= all_below[i];
      }
    }
    return std::bit_cast<Actions>(counts);
  }

  /// As core::BestAction::labelled.
  [[nodiscard]] ROLLCAST_INLINE Actions label(const Group* q, const Group& best) const {
    return lowest_reaching(
        q, each([](Lanes x) { return x - core::kTie * kGreater(1 - Lanes{}, kGreater(x, -x)); },
                best));
  }

  /// Keeps the chosen rows together, so that following them reads nothing else.
  void copy_chosen_rows(const Switches& switches) const {
    const PackedRows from = rows_;
    const PackedRows to = chosen_rows_;
    for (std::uint32_t i = 0; i < switches.count; ++i) {
      const std::size_t group = switches.states[i] / kGroup;
      const std::size_t lane = switches.states[i] % kGroup;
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
  unsigned threads_;
  PackedRoom* room_;
  std::size_t groups_;
  std::size_t piece_ = 0;  ///< In groups.
  std::size_t actions_;
  std::uint32_t instance_ = 0;
  core::Range outcomes_{};
  bool has_idle_states_ = false;
  Prefetcher next_;

  PackedRows rows_{};               ///< [group][action]
  PackedRows chosen_rows_{};        ///< [group]
  std::array<Group*, 2> values_{};  ///< [side][group], and a last group of zeros.
  Group* idle_ = nullptr;      ///< [group]; NaN for padding and for a state with no action, else 0.
  Actions* chosen_ = nullptr;  ///< [group]
  Group* q_ = nullptr;         ///< [thread][action]
};

}  // namespace

std::uint32_t solve_packed(const Task& task, core::Range instances, core::Accuracy* results,
                           const Pace& pace, PackedRoom& room) {
  // Tables that depend on the step are used once each, which does not repay packing them.
  if (task.model.steps > 1) return 0;
  if (task.objective.horizon > 0 && task.objective.horizon < kFewestSweeps) return 0;
  PackedSweeper sweeper(task, pace.threads, room);
  std::uint32_t instance = instances.begin;
  for (; instance < instances.end && sweeper.take(instance); ++instance) {
    core::ValueProgress progress;
    while (!progress.done() && !progress.tracks()) {
      if (pace.report) pace.report(instance, task.fraction(progress));
      core::advance_untracked(sweeper, task.objective, progress);
    }
    if (!progress.done()) break;
    results[instance] = progress.result;
  }
  return instance - instances.begin;
}

}  // namespace rollcast::exact::ROLLCAST_ISA
