#include <array>
#include <csignal>
#include <cstdint>
#include <string>
#include <vector>

#include <sys/resource.h>

#include <rollcast/io.hpp>

#include "io/files.hpp"
#include "io/numpy_files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using Arrays = Files;
using testing::ElementsAre;
using testing::HasSubstr;

/// While it lives, no file can grow past `bytes`, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit lower{bytes, old_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &lower);
  }
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &old_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  void (*old_handler_)(int);
  rlimit old_{};
};

TEST_F(Arrays, GrowInAnyOrder) {
  ArrayWriter file(path("a.npz"));
  file.append("pairs", std::vector<std::int16_t>{1, -2, 3, 4}, {2});
  file.append("reward", std::array{0.5F});
  file.append("pairs", std::vector<std::int16_t>{5, 6}, {2});
  file.append_flags("done", std::vector<std::uint8_t>{1, 0});
  file.append("nothing", std::vector<double>{}, {3, 4});
  file.add_scalar("seed", std::uint64_t{7});
  file.add_names("names", Names({"é", "up"}));
  file.commit();

  const auto saved = read_npz(path("a.npz"));
  EXPECT_THAT(saved.at("pairs").header,
              HasSubstr("'<i2', 'fortran_order': False, 'shape': (3, 2)"));
  EXPECT_THAT(saved.at("pairs").as<std::int16_t>(), ElementsAre(1, -2, 3, 4, 5, 6));
  EXPECT_THAT(saved.at("reward").header, HasSubstr("'<f4', 'fortran_order': False, 'shape': (1,)"));
  EXPECT_THAT(saved.at("done").header, HasSubstr("'|b1'"));
  EXPECT_THAT(saved.at("nothing").header, HasSubstr("(0, 3, 4)"));
  EXPECT_THAT(saved.at("seed").header, HasSubstr("'<u8', 'fortran_order': False, 'shape': ()"));
  EXPECT_THAT(saved.at("names").header, HasSubstr("'<U2'"));
  EXPECT_THAT(saved.at("names").as<char32_t>(), ElementsAre(U'é', 0, U'u', U'p'));
  EXPECT_THAT(saved.at("format_version").as<std::uint32_t>(), ElementsAre(1));
  EXPECT_EQ(count_files(), 1);
}

TEST_F(Arrays, RefusePiecesThatDoNotFit) {
  ArrayWriter file(path("a.npz"));
  const std::vector<float> six(6);
  file.append("x", six, {2});
  EXPECT_THAT([&] { file.append("x", six, {3}); }, IsRefused("\"x\"", "[3] f4", "[2] f4"));
  EXPECT_THAT([&] { file.append("x", std::vector<double>(2), {2}); }, IsRefused("f8", "f4"));
  EXPECT_THAT([&] { file.append("y", six, {4}); }, IsRefused("6 numbers", "rows of [4]"));
  EXPECT_THAT([&] { file.append("y", six, {0}); }, IsRefused("rows of [0]"));
  EXPECT_THAT([&] { file.append("format_version", std::array{2U}); }, IsRefused("a scalar"));
  EXPECT_THAT([&] { file.add_scalar("x", 1); }, IsRefused("already"));
  EXPECT_THAT([&] { file.add_names("n", Names({"\xff"})); }, IsRefused("UTF-8"));
  file.commit();
  EXPECT_THAT([&] { file.append("x", six, {2}); }, IsRefused("committed"));
  EXPECT_EQ(read_npz(path("a.npz")).size(), 2U);
  EXPECT_THAT([&] { ArrayWriter other(path("a.csv")); }, IsRefused("a.csv", ".npz"));
}

TEST_F(Arrays, LeaveTheOldFileWholeUnlessCommitted) {
  write("a.npz", "old");
  const std::vector<std::uint8_t> piece(600'000);
  const FileSizeLimit limit(1'000'000);
  ArrayWriter(path("a.npz")).append("x", piece);
  {
    ArrayWriter file(path("a.npz"));
    file.append("x", piece);
    EXPECT_THROW(file.append("x", piece), Error);
    EXPECT_THROW(file.commit(), Error);
  }
  {
    ArrayWriter file(path("a.npz"));
    file.append("x", piece);
    file.append("y", piece);
    EXPECT_THAT([&] { file.commit(); }, testing::ThrowsMessage<Error>(HasSubstr("a.npz")));
  }
  EXPECT_EQ(read("a.npz"), "old");
  EXPECT_EQ(count_files(), 1);
}

}  // namespace
}  // namespace rollcast::test
