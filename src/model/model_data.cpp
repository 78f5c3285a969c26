#include <algorithm>
#include <span>
#include <utility>

#include <rollcast/detail/model_data.hpp>

namespace rollcast::detail {

ModelData::ModelData(ModelInfo info, ModelBuffers arrays)
    : info_(std::move(info)), made_(std::move(arrays)) {}

ModelData::ModelData(ModelInfo info, ModelLists lists) : info_(std::move(info)) {
  info_.complete = std::ranges::adjacent_find(lists.row_begin) == lists.row_begin.end();
  for_each_array(
      []<class T>(Buffer<T>& to, std::vector<T>& from) {
        to = Buffer<T>(Context::reference(), std::span<const T>(from));
        from = std::vector<T>();
      },
      made_, lists);
}

const ModelBuffers& ModelData::arrays(const Context& context) const {
  if (made_.row_begin.usable_in(context)) return made_;
  const std::scoped_lock lock(copying_);
  for (const ModelBuffers& copy : copies_) {
    if (copy.row_begin.usable_in(context)) return copy;
  }
  ModelBuffers copy;
  for_each_array(
      [&]<class T>(Buffer<T>& to, const Buffer<T>& from) {
        to = from.on_host() ? Buffer<T>(context, from.span()) : from.to_host().moved_to(context);
      },
      copy, made_);
  return copies_.emplace_back(std::move(copy));
}

core::ModelView ModelData::view(const Context& context) const {
  core::ModelView view{info_.shape};
  for_each_array([](auto& pointer, const auto& buffer) { pointer = buffer.data(); }, view,
                 arrays(context));
  return view;
}

}  // namespace rollcast::detail
