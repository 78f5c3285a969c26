#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/detail/engine.hpp>

namespace rollcast::cpu {

/// Fastest first. The last is always "scalar".
[[nodiscard]] std::vector<std::string> supported_instruction_sets();

/// An empty `instruction_set` takes the fastest.
[[nodiscard]] std::shared_ptr<detail::Engine> make_engine(unsigned threads,
                                                          const std::string& instruction_set);

[[nodiscard]] std::shared_ptr<detail::Engine> make_reference_engine();

/// Of an engine that one of those two has made.
[[nodiscard]] std::string_view instruction_set_of(const detail::Engine& engine);

}  // namespace rollcast::cpu
