#pragma once

#include <cstdint>
#include <list>
#include <mutex>
#include <vector>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/model_view.hpp>
#include <rollcast/names.hpp>

namespace rollcast::detail {

/// The arrays of a core::ModelView, which says what each holds.
template <template <class...> class Array>
struct ModelArrays {
  Array<std::uint32_t> row_begin;
  Array<double> mean_reward;
  Array<double> probability;
  Array<std::uint32_t> entry;
  Array<double> reward;
  Array<float> deviation;
  Array<std::uint32_t> observation;
  Array<std::uint32_t> start_begin;
  Array<std::uint32_t> start_state;
  Array<std::uint32_t> start_observation;
  Array<double> start_probability;
};

/// Calls `visit` with the same array of each of `sets`, for every array.
template <class Visit, class... Sets>
void for_each_array(const Visit& visit, Sets&... sets) {
  visit(sets.row_begin...);
  visit(sets.mean_reward...);
  visit(sets.probability...);
  visit(sets.entry...);
  visit(sets.reward...);
  visit(sets.deviation...);
  visit(sets.observation...);
  visit(sets.start_begin...);
  visit(sets.start_state...);
  visit(sets.start_observation...);
  visit(sets.start_probability...);
}

using ModelLists = ModelArrays<std::vector>;
using ModelBuffers = ModelArrays<Buffer>;

/// All that is known of a model without reading its arrays.
struct ModelInfo {
  core::ModelShape shape;
  /// Every action is available in every state. Knowing so spares callers a look at the rows.
  bool complete = false;
  Names state_names;
  Names action_names;
  Names observation_names;
  bool stands_in = false;
};

/// Owns a model's arrays where they were made, and a copy in each other memory that has needed one.
class ModelData {
 public:
  /// The work that fills `arrays` must be done.
  ModelData(ModelInfo info, ModelBuffers arrays);
  /// Finds out whether the model is complete.
  ModelData(ModelInfo info, ModelLists lists);

  [[nodiscard]] const ModelInfo& info() const { return info_; }
  [[nodiscard]] std::size_t outcome_count() const { return made_.entry.size(); }
  [[nodiscard]] std::size_t start_count() const { return made_.start_state.size(); }
  [[nodiscard]] bool made_on_host() const { return made_.row_begin.on_host(); }
  [[nodiscard]] bool noisy() const { return made_.deviation.size() > 0; }

  [[nodiscard]] const ModelBuffers& arrays(const Context& context) const;
  [[nodiscard]] core::ModelView view(const Context& context) const;

 private:
  ModelInfo info_;
  ModelBuffers made_;
  mutable std::mutex copying_;
  mutable std::list<ModelBuffers> copies_;
};

}  // namespace rollcast::detail
