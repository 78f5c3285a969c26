#include "io/state_file.hpp"

#include <fmt/format.h>

namespace rollcast::io {

void StateFile::begin(const Mdp& chunk, std::uint32_t steps,
                      std::initializer_list<std::string_view> columns) {
  const bool is_first = admit(chunk);
  if (!is_first && (chunk.first_instance() != next_instance_ || steps != steps_)) {
    place().refuse(
        fmt::format("a chunk starts at instance {} and has {} steps; expected instance {} and {}",
                    chunk.first_instance(), steps, next_instance_, steps_));
  }
  steps_ = steps;
  next_instance_ = chunk.first_instance() + chunk.instances();

  if (is_first && table() != nullptr) {
    if (numbered()) table()->cell("instance");
    if (steps > 1) table()->cell("step");
    table()->cell("state");
    for (const std::string_view column : columns) table()->cell(column);
    table()->end_row();
  }
  if (numbered() && arrays() != nullptr) append_instance_numbers(*arrays(), chunk);
}

TableWriter& StateFile::row_of(const Mdp& chunk, std::uint32_t state, At at) {
  if (numbered()) table()->cell(chunk.first_instance() + at.instance);
  if (steps_ > 1) table()->cell(at.step);
  return table()->cell(chunk.state_names()[state]);
}

}  // namespace rollcast::io
