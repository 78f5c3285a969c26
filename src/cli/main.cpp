#include <cstdio>
#include <exception>
#include <new>

#include <fmt/core.h>
#include <unistd.h>

#include <rollcast/error.hpp>

#include "arguments.hpp"
#include "commands.hpp"

namespace rollcast::cli {
namespace {

constexpr int kBadInput = 2;
constexpr int kFailure = 1;

/// Shows a percentage on a terminal's last line, and clears it at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_ >= 0) std::fputs("\r    \r", stderr);
  }

  void show(double fraction) {
    const auto percent = static_cast<int>(100 * fraction);
    if (percent != shown_) fmt::print(stderr, "\r{:3}%", percent);
    shown_ = percent;
  }

 private:
  int shown_ = -1;
};

Report run_with_progress(Arguments arguments) {
  ProgressLine line;
  if (isatty(STDERR_FILENO) == 1) {
    arguments.context.progress = [&line](double fraction) { line.show(fraction); };
  }
  return run_command(arguments);
}

void run(int argc, const char* const* argv) {
  const std::optional<Arguments> arguments = parse(argc, argv);
  if (!arguments) return;
  const Report report = run_with_progress(*arguments);
  fmt::print("{}", arguments->json ? report.as_json() : report.as_text());
  if (std::fflush(stdout) != 0) throw Error("could not write to standard output");
}

int fail(const char* message, int status) {
  // NOLINTNEXTLINE(modernize-use-std-print): that throws if standard error is closed.
  std::fprintf(stderr, "rollcast: %s\n", message);
  return status;
}

}  // namespace
}  // namespace rollcast::cli

int main(int argc, char** argv) {
  namespace cli = rollcast::cli;
  try {
    cli::run(argc, argv);
    return 0;
  } catch (const rollcast::InvalidArgument& error) {
    return cli::fail(error.what(), cli::kBadInput);
  } catch (const std::bad_alloc&) {
    return cli::fail("out of memory", cli::kFailure);
  } catch (const std::exception& error) {
    return cli::fail(error.what(), cli::kFailure);
  }
}
