#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <rollcast/io.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

namespace fs = std::filesystem;
using Tables = Files;

void write_one_row(const fs::path& path) {
  TableWriter table(path, {"n"});
  table.row(1);
  table.commit();
}

TEST_F(Tables, NumbersTakeTheirShortestExactForm) {
  TableWriter table(path("t.csv"), {"a", "b", "c"});
  table.cell(0.1F).cell(0.1).cell(1.0 / 3).end_row();
  table.row(-7, std::numeric_limits<std::uint64_t>::max(), true);
  table.commit();
  EXPECT_EQ(read("t.csv"), "a,b,c\n0.1,0.1,0.3333333333333333\n-7,18446744073709551615,1\n");
}

TEST_F(Tables, TextStaysText) {
  TableWriter table(path("t.csv"), {"=a", "b", "c"});
  table.row("+x", "-1.5", "@y");
  table.row("-1+1", "a;=b", "=\"q\",1");
  table.commit();
  EXPECT_EQ(read("t.csv"), "'=a,b,c\n'+x,-1.5,'@y\n'-1+1,\"a;=b\",\"'=\"\"q\"\",1\"\n");
}

TEST_F(Tables, TheOldFileStaysWholeUntilTheCommit) {
  write("t.csv", "old");
  {
    TableWriter table(path("t.csv"), {"n"});
    for (int i = 0; i < 100'000; ++i) table.row(i);
  }
  EXPECT_EQ(read("t.csv"), "old");
  EXPECT_EQ(count_files(), 1);
}

TEST_F(Tables, ReplacingAFileKeepsItsPermissionsAndTheLinksToIt) {
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(write("t.csv", "old"), private_file);
  fs::create_symlink("t.csv", path("link.csv"));
  write_one_row(path("link.csv"));
  EXPECT_TRUE(fs::is_symlink(path("link.csv")));
  EXPECT_EQ(read("t.csv"), "n\n1\n");
  EXPECT_EQ(fs::status(path("t.csv")).permissions(), private_file);
}

TEST_F(Tables, APipeIsWrittenInPlace) {
  ASSERT_EQ(::mkfifo(path("pipe").c_str(), S_IRWXU), 0);
  const int reader = ::open(path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  write_one_row(path("pipe"));
  std::array<char, 16> text{};
  EXPECT_EQ(::read(reader, text.data(), text.size()), 4);
  EXPECT_STREQ(text.data(), "n\n1\n");
  ::close(reader);
}

TEST_F(Tables, ARedirectedDescriptorKeepsWhatItAlreadyHolds) {
  const int descriptor = ::open(write("log", "old\n").c_str(), O_WRONLY | O_APPEND);
  fs::create_symlink("/dev/fd/" + std::to_string(descriptor), path("stdout"));
  write_one_row(path("stdout"));
  ::close(descriptor);
  EXPECT_EQ(read("log"), "old\nn\n1\n");
}

TEST_F(Tables, AnUnwritablePathFailsBeforeAnyWork) {
  const auto opening = [](const fs::path& path) {
    return [=] { return TableWriter(path, {"n"}); };
  };
  EXPECT_THAT(opening(path("none/t.csv")), IsRefused("none/t.csv", "No such file"));
  EXPECT_THAT(opening(path("")), IsRefused("directory"));
  EXPECT_THAT(opening(path("t.npz")), IsRefused("t.npz", ".csv"));
  EXPECT_THAT(opening(""), IsRefused("empty"));
  EXPECT_EQ(count_files(), 0);
}

TEST_F(Tables, AFullDiskIsAnError) {
  if (!fs::is_character_file("/dev/full")) GTEST_SKIP() << "no /dev/full";
  EXPECT_THAT([] { write_one_row("/dev/full"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("No space left")));
}

TEST_F(Tables, MisuseIsRefused) {
  TableWriter table(path("t.csv"), {"a", "b"});
  EXPECT_THAT([&] { table.row(1); }, IsRefused("1 cells", "expected 2"));
  table.cell(2).commit();
  EXPECT_THAT([&] { table.cell(3); }, IsRefused("committed"));
}

}  // namespace
}  // namespace rollcast::test
