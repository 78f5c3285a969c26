#include <algorithm>
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <rollcast/error.hpp>
#include <rollcast/io/array_writer.hpp>

#include "files/format.hpp"
#include "files/npy_format.hpp"
#include "files/output_file.hpp"
#include "files/zip_writer.hpp"

namespace rollcast {
namespace {

constexpr std::size_t kMostAxes = 32;  // NumPy's own limit, before its version 2.

/// An array so far. Members of an archive cannot interleave, so each waits in a file of its own.
struct Array {
  std::string name;
  io::NpyHeader header;
  io::Stream elements;
  std::uint64_t bytes = 0;
};

std::string describe_rows(const io::NpyHeader& header) {
  if (header.shape.empty()) return "a scalar";
  return fmt::format("rows of {} {}{}",
                     io::to_string({header.shape.begin() + 1, header.shape.end()}), header.kind,
                     header.item_bytes);
}

bool has_same_rows(const io::NpyHeader& one, const io::NpyHeader& other) {
  return one.kind == other.kind && one.item_bytes == other.item_bytes &&
         std::ranges::equal(one.shape | std::views::drop(1), other.shape | std::views::drop(1)) &&
         one.shape.size() == other.shape.size();
}

}  // namespace

struct ArrayWriter::State {
  explicit State(const std::filesystem::path& given) : path(given), file(given) {}

  Array* find(std::string_view name) {
    const auto array = std::ranges::find(arrays, name, &Array::name);
    return array == arrays.end() ? nullptr : &*array;
  }

  Array& create(std::string_view name, io::NpyHeader header) {
    if (name.empty() || name.contains('\0') || !io::is_utf8(name)) {
      refuse(name, "cannot have that name; expected some text in UTF-8");
    }
    if (find(name) != nullptr) refuse(name, "was added already");
    arrays.push_back({std::string(name), std::move(header), file.open_scratch()});
    return arrays.back();
  }

  void write(Array& array, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    if (std::fwrite(bytes.data(), bytes.size(), 1, array.elements.get()) != 1) file.fail();
    array.bytes += bytes.size();
  }

  [[noreturn]] void refuse(std::string_view name, std::string_view cause) const {
    io::Place{&path}.refuse(fmt::format("the array {} {}", io::quote(name), cause));
  }

  std::filesystem::path path;
  io::OutputFile file;
  std::vector<Array> arrays;
};

ArrayWriter::ArrayWriter(const std::filesystem::path& path) {
  io::format_of(path, {io::Format::kNpz});  // Refuses other extensions.
  state_ = std::make_unique<State>(path);
  if (!state_->file.replaces()) {
    io::Place{&path}.refuse("this is a pipe or a device; expected a regular file for a .npz");
  }
  add_scalar("format_version", kFormatVersion);
}

ArrayWriter::ArrayWriter(ArrayWriter&&) noexcept = default;
ArrayWriter& ArrayWriter::operator=(ArrayWriter&&) noexcept = default;
ArrayWriter::~ArrayWriter() = default;

ArrayWriter::State& ArrayWriter::open_state() {
  if (!state_) throw InvalidArgument("the arrays are already committed");
  return *state_;
}

void ArrayWriter::append_bytes(std::string_view name, Type type, std::span<const std::byte> bytes,
                               const Shape& row_shape) {
  State& state = open_state();
  const std::uint64_t count = bytes.size() / type.bytes;
  const std::uint64_t row_size = io::element_count(row_shape).value_or(0);
  if (row_size == 0 || count % row_size != 0 || row_shape.size() >= kMostAxes) {
    state.refuse(name, fmt::format("was given {} numbers; expected whole rows of {}", count,
                                   io::to_string(row_shape)));
  }
  io::NpyHeader piece{type.kind, type.bytes, {0}};
  piece.shape.insert(piece.shape.end(), row_shape.begin(), row_shape.end());

  Array* array = state.find(name);
  if (array == nullptr) array = &state.create(name, piece);
  if (!has_same_rows(array->header, piece)) {
    state.refuse(name, fmt::format("was given {}; expected {}, as before", describe_rows(piece),
                                   describe_rows(array->header)));
  }
  state.write(*array, bytes);
  array->header.shape.front() += count / row_size;
}

void ArrayWriter::add_scalar_bytes(std::string_view name, Type type,
                                   std::span<const std::byte> bytes) {
  State& state = open_state();
  state.write(state.create(name, {type.kind, type.bytes}), bytes);
}

void ArrayWriter::add_names(std::string_view name, const Names& names) {
  State& state = open_state();
  std::size_t width = 1;
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    width = std::max(
        width, io::Place{&state.path}.blame([&] { return io::to_code_points(names[i]).size(); }));
  }
  Array& array = state.create(name, {'U', width * sizeof(char32_t), {names.size()}});
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    std::u32string padded = io::to_code_points(names[i]);
    padded.resize(width);
    state.write(array, std::as_bytes(std::span(padded)));
  }
}

void ArrayWriter::commit() {
  std::ignore = open_state();
  const std::unique_ptr<State> state = std::move(state_);
  std::vector<io::ZipMember> members;
  for (Array& array : state->arrays) {
    // Seeking also writes what the stream still holds.
    if (std::fseek(array.elements.get(), 0, SEEK_SET) != 0) state->file.fail();
    members.push_back(
        {array.name + ".npy", array.header.bytes(), std::move(array.elements), array.bytes});
  }
  io::write_zip(state->file, std::move(members));
  state->file.commit();
}

}  // namespace rollcast
