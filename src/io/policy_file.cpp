#include <utility>

#include <fmt/format.h>

#include <rollcast/io.hpp>

#include "files/format.hpp"
#include "io/chunked_file.hpp"
#include "io/policy_reader.hpp"

namespace rollcast {

struct PolicyFile::State {
  std::filesystem::path path;
  io::InstanceRange family;

  std::unique_ptr<io::PolicyReader> reader;
  detail::ModelInfo opened_for;
  std::uint64_t next_instance = 0;

  [[nodiscard]] std::unique_ptr<io::PolicyReader> open(const Mdp& chunk) const {
    using enum io::Format;
    const io::Format format = io::format_of(path, {kCsv, kTsv, kNpy, kNpz});
    if (format == kNpy) return io::open_npy_policy(path, chunk, family);
    if (format == kNpz) return io::open_npz_policy(path, chunk, family);
    return io::open_csv_policy(path, chunk);
  }
};

PolicyFile::PolicyFile(std::filesystem::path path, const Family& family)
    : state_(std::make_unique<State>(State{std::move(path), {family.first(), family.size()}})) {}
PolicyFile::PolicyFile(PolicyFile&&) noexcept = default;
PolicyFile& PolicyFile::operator=(PolicyFile&&) noexcept = default;
PolicyFile::~PolicyFile() = default;

Policy PolicyFile::load(const Mdp& chunk) {
  State& state = *state_;
  const auto wanted = io::InstanceRange::of(chunk);
  if (!state.family.covers(wanted)) {
    io::Place{&state.path}.refuse(
        fmt::format("the chunk has instances {} to {}; expected some of {} to {}", wanted.first,
                    wanted.end() - 1, state.family.first, state.family.end() - 1));
  }
  // A reader that throws is dropped, since it may have stopped anywhere.
  std::unique_ptr<io::PolicyReader> reader = std::move(state.reader);
  if (!reader || wanted.first < state.next_instance ||
      !io::are_alike(chunk.data().info(), state.opened_for)) {
    reader = state.open(chunk);
    state.opened_for = chunk.data().info();
  }
  Policy policy = reader->load(chunk);
  state.reader = std::move(reader);
  state.next_instance = wanted.end();
  return policy;
}

Policy load_policy(const std::filesystem::path& path, const Mdp& mdp) {
  return PolicyFile(path, Family(mdp)).load(mdp);
}

}  // namespace rollcast
