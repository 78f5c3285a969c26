#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rollcast::test {

/// One of our readers, with an input that it accepts.
struct Parser {
  std::string name;
  std::string extension;
  std::string sample;
  std::function<void(const std::filesystem::path&)> read;

  /// Returns whether the input was accepted. Any exception but InvalidArgument is a fault.
  [[nodiscard]] bool accepts(std::string_view input) const;
};

[[nodiscard]] const std::vector<Parser>& parsers();

}  // namespace rollcast::test
