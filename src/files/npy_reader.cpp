#include "files/npy_reader.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>

#include "files/place.hpp"
#include "files/text.hpp"

namespace rollcast::io {
namespace {

class FileSource : public ByteSource {
 public:
  explicit FileSource(std::ifstream file) : file_(std::move(file)) {}

  std::size_t read(std::span<char> bytes) override {
    return file_.read(bytes.data(), std::ssize(bytes)).gcount();
  }

 private:
  std::ifstream file_;
};

}  // namespace

NpyReader::NpyReader(const std::filesystem::path& path) : place_(path.string()) {
  const std::uint64_t size = Place{&path}.file_size();
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse("cannot be opened: " + std::generic_category().message(errno));
  source_ = std::make_unique<FileSource>(std::move(file));
  read_header(size);
}

NpyReader::NpyReader(std::string place, std::unique_ptr<ByteSource> source, std::uint64_t size)
    : place_(std::move(place)), source_(std::move(source)) {
  read_header(size);
}

void NpyReader::read_header(std::uint64_t size) {
  std::string start(kNpyMagic.size() + 2, '\0');
  if (size >= start.size()) read_exactly(start);
  const int version = static_cast<unsigned char>(start[kNpyMagic.size()]);
  if (!start.starts_with(kNpyMagic) || version < 1 || version > 3) {
    refuse("this is not in NumPy's .npy format; expected what numpy.save writes");
  }
  std::string length_bytes(version == 1 ? 2 : 4, '\0');
  read_exactly(length_bytes);
  std::size_t length = 0;
  for (std::size_t i = 0; i < length_bytes.size(); ++i) {
    length |= std::size_t{static_cast<unsigned char>(length_bytes[i])} << (8 * i);
  }
  constexpr std::size_t kLongestHeader = 1U << 16;
  const std::uint64_t header_bytes = start.size() + length_bytes.size() + length;
  if (length > kLongestHeader || header_bytes > size) {
    refuse(fmt::format("the header claims {} of {} bytes", header_bytes, size));
  }
  std::string dictionary(length, '\0');
  read_exactly(dictionary);
  header_ = blame([&] { return NpyHeader::parse(dictionary); });

  const std::uint64_t bytes = size - header_bytes;
  unread_ = bytes / header_.item_bytes;
  if (element_count(shape()) != unread_ || bytes % header_.item_bytes != 0) {
    refuse(
        fmt::format("the shape is {}, but there are {} elements; the file is cut short or damaged",
                    to_string(shape()), unread_));
  }
}

void NpyReader::read_exactly(std::span<char> bytes) {
  if (blame([&] { return source_->read(bytes); }) != bytes.size()) refuse("the file is cut short");
}

void NpyReader::read_elements(std::span<char> bytes) {
  read_exactly(bytes);
  unread_ -= bytes.size() / header_.item_bytes;
  // An archive compares its checksum only on reaching the end.
  std::array<char, 1> beyond{};
  if (unread_ == 0 && blame([&] { return source_->read(beyond); }) > 0) {
    refuse("there is more data than the archive claims");
  }
  if (!header_.swapped || header_.kind == 'S') return;
  const std::size_t word = header_.kind == 'U' ? sizeof(char32_t) : header_.item_bytes;
  for (std::size_t i = 0; i < bytes.size(); i += word) std::ranges::reverse(bytes.subspan(i, word));
}

void NpyReader::for_each_block(std::uint64_t count,
                               const std::function<void(std::span<const double>)>& visit) {
  if (header_.holds_text()) refuse("it holds strings; expected numbers");
  constexpr std::uint64_t kBlockSize = 1U << 13;
  for (; count > 0; count -= block_.size()) {
    block_.resize(std::min(count, kBlockSize));
    block_bytes_.resize(block_.size() * header_.item_bytes);
    read_elements(block_bytes_);
    header_.decode(block_bytes_, block_);
    visit(block_);
  }
}

double NpyReader::number() {
  if (unread_ != 1) refuse_shape("a single number");
  double value = 0;
  for_each_block(1, [&](std::span<const double> block) { value = block.front(); });
  return value;
}

std::uint64_t NpyReader::integer(std::uint64_t most) { return to_integer(number(), most); }

std::uint64_t NpyReader::to_integer(double value, std::uint64_t most) const {
  const bool valid = value >= 0 && value <= static_cast<double>(most) && value == std::floor(value);
  if (!valid) refuse(fmt::format("it holds {}; expected an integer from 0 to {}", value, most));
  return static_cast<std::uint64_t>(value);
}

std::size_t NpyReader::list_capacity() const {
  if (shape().size() != 1) refuse_shape("one axis");
  // Past this, memory follows what is read and not what a compressed member claims.
  constexpr std::uint64_t kMostOnTrust = 1U << 22;
  return std::min(unread_, kMostOnTrust);
}

template <class T>
std::vector<T> NpyReader::list() {
  std::vector<T> values;
  values.reserve(list_capacity());
  for_each_block(unread_, [&](std::span<const double> block) {
    values.insert(values.end(), block.begin(), block.end());
  });
  return values;
}
template std::vector<float> NpyReader::list();
template std::vector<double> NpyReader::list();

std::vector<std::uint32_t> NpyReader::integers(std::uint32_t most) {
  std::vector<std::uint32_t> values;
  values.reserve(list_capacity());
  for_each_integer(
      most, [&](std::uint64_t value) { values.push_back(static_cast<std::uint32_t>(value)); });
  return values;
}

std::vector<double> NpyReader::all() {
  std::vector<double> values;
  copy(0, unread_, values);
  return values;
}

void NpyReader::for_each_integer(std::uint64_t most,
                                 const std::function<void(std::uint64_t)>& visit) {
  for_each_block(unread_, [&](std::span<const double> block) {
    for (const double value : block) visit(to_integer(value, most));
  });
}

Names NpyReader::names(std::uint32_t count) {
  if (shape() == Shape{0}) return {};
  if (shape() != Shape{count}) refuse_shape(to_string({count}));
  if (!header_.holds_text()) refuse("it holds numbers; expected strings");
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  std::vector<char> bytes(header_.item_bytes);
  while (unread_ > 0) {
    read_elements(bytes);
    names.push_back(blame([&] { return header_.decode_text(bytes); }));
    if (!seen.insert(names.back()).second) refuse(quote(names.back()) + " is there twice");
  }
  return Names(std::move(names));
}

void NpyReader::copy(std::uint64_t first, std::uint64_t count, std::vector<double>& to) {
  const auto append = [&](std::span<const double> part) {
    to.insert(to.end(), part.begin(), part.end());
  };
  const std::uint64_t size = element_count(shape()).value_or(0);
  if (!header_.fortran_order) {
    for_each_block(first - (size - unread_), [](std::span<const double> /*passed*/) {});
    return for_each_block(count, append);
  }
  if (reordered_.empty()) {
    blame([&] {
      Context::reference().require_memory(static_cast<double>(size) * sizeof(double),
                                          "an array in Fortran order");
    });
    reordered_.resize(size);
    for_each_nonzero([&](const Shape& index, double value) {
      std::uint64_t offset = 0;
      for (std::size_t axis = 0; axis < index.size(); ++axis)
        offset = (offset * shape()[axis]) + index[axis];
      reordered_[offset] = value;
    });
  }
  append(std::span(reordered_).subspan(first, count));
}

void NpyReader::read_to_end() {
  for_each_block(unread_, [](std::span<const double> /*passed*/) {});
}

void NpyReader::for_each_nonzero(const std::function<void(const Shape&, double)>& visit) {
  const std::size_t rank = shape().size();
  Shape index(rank);
  std::uint64_t passed = 0;  // Since the element at `index`.
  for_each_block(unread_, [&](std::span<const double> block) {
    for (const double value : block) {
      if (value == 0) {
        ++passed;
        continue;
      }
      // Adds `passed` to the index, which takes a division only where it carries.
      for (std::size_t fastest = 0; passed > 0; ++fastest) {
        const std::size_t axis = header_.fortran_order ? fastest : rank - 1 - fastest;
        index[axis] += std::exchange(passed, 0);
        if (index[axis] < shape()[axis]) break;
        passed = index[axis] / shape()[axis];
        index[axis] %= shape()[axis];
      }
      visit(index, value);
      passed = 1;
    }
  });
}

void NpyReader::refuse(std::string_view cause) const {
  throw InvalidArgument(fmt::format("{}: {}", place_, cause));
}

void NpyReader::refuse_shape(std::string_view expected) const {
  refuse(fmt::format("the shape is {}; expected {}", to_string(shape()), expected));
}

}  // namespace rollcast::io
