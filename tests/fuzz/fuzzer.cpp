// The libFuzzer target of the parser that ROLLCAST_PARSER names. Without that variable it makes a
// folder for each parser's corpus in the working directory.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "fuzz/parsers.hpp"

namespace {

using rollcast::test::Parser;

const Parser* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("ROLLCAST_PARSER");
  for (const Parser& parser : rollcast::test::parsers()) {
    if (name != nullptr && parser.name == name) chosen = &parser;
    if (name != nullptr) continue;
    std::filesystem::create_directory(parser.name);
    std::ofstream(parser.name + "/sample", std::ios::binary) << parser.sample;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->accepts({reinterpret_cast<const char*>(data), size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
