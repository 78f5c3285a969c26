#include <string>

#include <rollcast/rollcast.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

class ControllerCsv : public Files {
 protected:
  double value(const std::string& rows) {
    const Mdp mdp = tiger().with_horizon(2);
    const auto file = write("c.csv", "node,action,observation,next_node,probability\n" + rows);
    const auto [paired, policy] = control(mdp, load_controller(file, mdp));
    return evaluate(Context::cpu(), paired, policy).value;
  }
  auto loading(const std::string& rows) {
    return [=, this] { value(rows); };
  }
};

TEST_F(ControllerCsv, ReadsLinksThatNameTheAction) {
  EXPECT_NEAR(value("ear,listen,hear-left,left\near,,hear-right,right\nleft,open-right\nright,open-"
                    "left,,ear\n"),
              -1 + 0.95 * (8.5 - 15), 1e-12);
}

TEST_F(ControllerCsv, ReadsDrawnStartsActionsAndLinks) {
  EXPECT_NEAR(value(",,,b,25%\n,,,a,75%\na,listen,,,1/2\na,open-left,,,1/2\na,,,a\n"
                    "a,listen,,a,0.6\na,listen,,b,0.4\nb,open-left,,b\n"),
              0.75 * (-23 + 0.95 * (0.8 * -23 + 0.2 * -45)) + 0.25 * 1.95 * -45, 1e-12);
}

TEST_F(ControllerCsv, RefusesByLineAndCause) {
  EXPECT_THAT(loading("a,listen,,a\na,listen,roar,a\n"),
              IsRefused("line 3", "no observation \"roar\""));
  EXPECT_THAT(loading("a,listen,,A\n"), IsRefused("line 2", "node \"A\" has no action"));
  EXPECT_THAT(loading("a,listen,,a,0.5\na,open-left,,a,0.5\n"), IsRefused("line 3", "two actions"));
  EXPECT_THAT(loading("a,listen,,a,0.5\n"), IsRefused("line 2", "sum to 0.5"));
  EXPECT_THAT(loading("a,listen,hear-left\n"), IsRefused("line 2", "next_node is empty"));
  EXPECT_THAT(loading("a,listen,,a\n,listen,hear-left,a\n"), IsRefused("line 3", "node is empty"));
}

}  // namespace
}  // namespace rollcast::test
