#include <cstdio>
#include <exception>
#include <new>

#include <fmt/format.h>
#include <unistd.h>

#include <rollcast/error.hpp>

#include "arguments.hpp"
#include "commands.hpp"
#include "signals.hpp"
#include "world.hpp"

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
  if (isatty(STDERR_FILENO) == 1 && arguments.leads()) {
    arguments.context.progress = [&line](double fraction) { line.show(fraction); };
  }
  return run_command(arguments);
}

void run(int argc, const char* const* argv, const Ranks& ranks) {
  const std::optional<Arguments> arguments =
      ranks.together([&] { return parse(argc, argv, ranks); });
  if (!arguments) return;
  Report report = ranks.together([&] { return run_with_progress(*arguments); });
  if (!arguments->leads()) return;
  if (ranks.size() > 1) report.fields["ranks"] = ranks.size();
  fmt::print("{}", arguments->json ? report.as_json() : report.as_text());
  if (std::fflush(stdout) != 0) throw Error("could not write to standard output");
}

}  // namespace
}  // namespace rollcast::cli

int main(int argc, char** argv) {
  namespace cli = rollcast::cli;
  cli::World world;
  const auto fail = [&](const char* message, int status) {
    // Every rank has the same error. std::print would throw if standard error is closed.
    // NOLINTNEXTLINE(modernize-use-std-print)
    if (world.ranks().rank() == 0) std::fprintf(stderr, "rollcast: %s\n", message);
    cli::keep_status_on_signals(status);
    return status;
  };
  try {
    cli::stop_cleanly_on_signals();
    world.join();
    cli::run(argc, argv, world.ranks());
    return 0;
  } catch (const rollcast::InvalidArgument& error) {
    return fail(error.what(), cli::kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of host memory", cli::kFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), cli::kFailure);
  }
}
