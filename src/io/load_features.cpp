#include <fmt/format.h>

#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "files/npy_reader.hpp"

namespace rollcast {

Features load_features(const std::filesystem::path& path, const Mdp& mdp) {
  io::format_of(path, {io::Format::kNpy});
  io::NpyReader array(path);
  const io::Shape& shape = array.shape();
  const std::uint64_t dimension = shape.size() > 1 ? shape.back() : 1;
  if (dimension == 0 || dimension > ~0U ||
      (shape != io::Shape{mdp.states()} && shape != io::Shape{mdp.states(), dimension} &&
       shape != io::Shape{mdp.instances(), mdp.states(), dimension})) {
    array.refuse_shape(
        fmt::format("({1}, features) or ({0}, {1}, features)", mdp.instances(), mdp.states()));
  }
  return {static_cast<std::uint32_t>(dimension), array.all()};
}

}  // namespace rollcast
