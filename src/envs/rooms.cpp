#include <optional>
#include <string_view>
#include <vector>

#include <rollcast/core/rooms.hpp>
#include <rollcast/envs.hpp>

#include "envs/generate.hpp"
#include "envs/grid.hpp"
#include "model/checks.hpp"

namespace rollcast {
namespace {

/// The checked options of either kind of room.
class Room {
 public:
  explicit Room(const DarkroomOptions& options)
      : size_(envs::checked_side(options.size)),
        start_(options.start),
        pinned_{0, pin("the goal's cell", options.goal)} {}

  explicit Room(const KeyToDoorOptions& options)
      : size_(envs::checked_side(options.size)),
        start_(options.start),
        pinned_{pin("the key's cell", options.key), pin("the door's cell", options.door)} {}

  /// With `layers` states for each cell.
  template <class Rule>
  [[nodiscard]] Family family(std::uint32_t layers, std::uint32_t horizon,
                              const Instances& instances) const {
    const envs::Blueprint blueprint{.states = std::uint64_t{layers} * cells(),
                                    .actions = core::kRoomActions,
                                    .horizon = horizon,
                                    .starts = starts()};
    return envs::generated(blueprint, instances, [room = *this](envs::Draft& draft) {
      const Buffer<core::Landmarks> landmarks = room.deal(draft.context(), draft.instances());
      return draft.fill(Rule{{room.size_, room.size_}, landmarks.data()});
    });
  }

  /// `describe(landmarks)` for each of `instances`.
  template <class Describe>
  [[nodiscard]] auto list(const Instances& instances, const Describe& describe) const {
    envs::check_listable(instances, sizeof(core::Landmarks));
    const Buffer<core::Landmarks> dealt = deal(Context::reference(), instances);
    std::vector<decltype(describe(core::Landmarks{}))> tasks;
    tasks.reserve(dealt.size());
    for (const core::Landmarks& landmarks : dealt.span()) tasks.push_back(describe(landmarks));
    return tasks;
  }

 private:
  [[nodiscard]] std::uint32_t cells() const { return size_ * size_; }

  [[nodiscard]] std::uint32_t pin(std::string_view what, std::optional<std::uint32_t> cell) const {
    if (cell) model::check_range(what, *cell, 0, cells() - 1);
    return cell.value_or(core::kAnyCell);
  }

  [[nodiscard]] core::Range starts() const {
    const std::optional<std::uint32_t> cell = envs::start_cell(size_, start_);
    return cell ? core::Range{*cell, *cell + 1} : core::Range{0, cells()};
  }

  [[nodiscard]] Buffer<core::Landmarks> deal(const Context& context,
                                             const Instances& instances) const {
    constexpr std::size_t kGrain = 1024;
    Buffer<core::Landmarks> landmarks(context, instances.count);
    backend::for_each(context, static_cast<std::uint32_t>(instances.count), kGrain,
                      core::DealLandmarks{core::PhiloxKey::from_seed(instances.seed),
                                          instances.first, size_, pinned_, landmarks.data()});
    return landmarks;
  }

  std::uint32_t size_;
  RoomStart start_;
  core::Landmarks pinned_;
};

}  // namespace

Family darkroom(const DarkroomOptions& options, const Instances& instances) {
  constexpr std::uint32_t kHorizon = 100;
  return Room(options).family<core::DarkroomRule>(1, kHorizon, instances);
}

std::vector<std::uint32_t> darkroom_goals(const DarkroomOptions& options,
                                          const Instances& instances) {
  return Room(options).list(instances, [](core::Landmarks cells) { return cells.goal; });
}

Family keytodoor(const KeyToDoorOptions& options, const Instances& instances) {
  constexpr std::uint32_t kHorizon = 50;
  return Room(options).family<core::KeyToDoorRule>(2, kHorizon, instances);
}

std::vector<KeyAndDoor> keytodoor_tasks(const KeyToDoorOptions& options,
                                        const Instances& instances) {
  return Room(options).list(
      instances, [](core::Landmarks cells) { return KeyAndDoor{cells.key, cells.goal}; });
}

}  // namespace rollcast
