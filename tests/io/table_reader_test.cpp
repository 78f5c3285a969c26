#include <algorithm>
#include <string>

#include <rollcast/io.hpp>

#include "io/files.hpp"
#include "support/errors.hpp"

namespace rollcast::test {
namespace {

using namespace std::string_literals;

class TableReader : public Files {
 protected:
  Mdp load(const std::string& text) { return load_mdp(write("m.csv", text)); }
  auto loading(const std::string& text) {
    return [=, this] { load(text); };
  }

  /// The first of two rewards, in a file with this delimiter.
  double reward(const std::string& first, char delimiter = ',', const std::string& second = "0") {
    std::string text = "state|action|next_state|probability|reward\na|x|a|1|\"" + first +
                       "\"\na|y|a|1|\"" + second + "\"\n";
    std::ranges::replace(text, '|', delimiter);
    return load(text).outcomes(0, 0).front().reward;
  }

  const std::string header_ = "state,action,next_state,probability";
};

TEST_F(TableReader, ReadsAFileAsPeopleSaveIt) {
  const Mdp clean = load(header_ + ",reward,terminal\n3,go,3,0.25,-1.5,0\n3,go,4,0.75,0,1\n");
  for (const char* text : {
           "\uFEFFstate;action;next_state;probability;reward;terminal\r\n"
           "3;go;3;0,25;-1,5;FALSE\r\n3,0;go;4;0,75;;TRUE\r\n",
           "state\taction\tnext_state\tprobability\treward\tterminal\r"
           "3\tgo\t3\t25%\t-3/2\tno\r3\tgo\t4\t3/4\t\tyes",
           "My model, \"draft\n\n,Terminal,Next State,notes,REWARD,Probability,Action,State,,\n"
           "0,0,3.0,\"two\nlines\",\u22121.5,.25,go,3\n,,,,\n\n# a "
           "comment\n1,1.0,4,,+0,7.5e-1,go,3,,\n",
           "\"state\", \"action\", nextState, probability, reward, terminal\n"
           " \"3\" , \" go \", 3\u00A0, \"0,25\", -1.5\n"
           "state,action,nextState,probability,reward,terminal\n3, go, 4, 75 %, 0, True\n",
       }) {
    SCOPED_TRACE(text);
    expect_same_tables(load(text), clean);
  }
}

TEST_F(TableReader, ReadsNumbersThatHaveOneMeaning) {
  EXPECT_EQ(reward("1.234"), 1.234);
  EXPECT_EQ(reward("1,234.5"), 1234.5);
  EXPECT_EQ(reward("-1.234,5", ';'), -1234.5);
  EXPECT_EQ(reward("1,234,567"), 1234567);
  EXPECT_EQ(reward("1\u00A0234,5", ';'), 1234.5);
  EXPECT_EQ(reward("0,123", ';'), 0.123);
  EXPECT_EQ(reward("1,234", ';', "0,5"), 1.234);
  EXPECT_EQ(reward("1.234", ';', "0.5"), 1.234);
  EXPECT_EQ(reward("1/3"), 1.0 / 3);
  EXPECT_EQ(reward("33.3%"), 0.333);
}

TEST_F(TableReader, RefusesNumbersThatHaveTwoMeaningsOrNone) {
  const auto ambiguous = IsRefused("line 2", "thousands or decimals");
  EXPECT_THAT([&] { reward("1,234"); }, ambiguous);
  EXPECT_THAT([&] { reward("1.234", ';'); }, ambiguous);
  EXPECT_THAT([&] { reward("1.234", '\t', "0,5"); }, ambiguous);
  for (const char* text :
       {"1/0", "1/2/2024", "1.2.3", "1,2,3", "+-1", "inf", "1e999", "%", "1 2"}) {
    EXPECT_THAT([&] { reward(text); }, IsRefused("line 2", text, "finite number"));
  }
}

TEST_F(TableReader, NeverIgnoresAMisspeltColumn) {
  for (const char* title : {"rewards", "Reward (USD)", "rewrad", "cost", "done", "terminated",
                            "is_terminal", "termnial", "timestep", "setp"}) {
    EXPECT_THAT(loading(header_ + "," + title + "\na,x,a,1,0\n"), IsRefused("line 1", title));
  }
  EXPECT_EQ(load(header_ + ",reward,cost\na,x,a,1,2,3\n").outcomes(0, 0).front().reward, 2);
}

TEST_F(TableReader, RefusesABadHeader) {
  EXPECT_THAT(loading(""), IsRefused("m.csv", "empty"));
  EXPECT_THAT(loading("a,x,a,1\n"), IsRefused("no header", "next_state"));
  EXPECT_THAT(loading("title\nstate,action,next_state\n"), IsRefused("line 2", "\"probability\""));
  EXPECT_THAT(loading(header_ + ",State\n"), IsRefused("line 1", "two columns"));
  EXPECT_THAT(loading(header_ + "\n\n"), IsRefused("line 1", "no rows"));
  EXPECT_THAT(loading("a,x,a,1\n" + header_ + "\na,y,a,1\n"), IsRefused("line 1", "like data"));
}

TEST_F(TableReader, RefusesABrokenRowAtItsFirstLine) {
  const std::string top = header_ + "\r\n\"a\r\nb\",x,a,1\r\n\r\n";
  EXPECT_THAT(loading(top + "a,x,a,0,5\n"), IsRefused("line 5", "5 cells"));
  EXPECT_THAT(loading(top + "\"a,x,a,1\na,y,a,1\n"), IsRefused("line 5", "never closed"));
  EXPECT_THAT(loading(top + "\"a,x,a,1\n\"a\",y,a,1\n"), IsRefused("line 5", "out of place"));
  EXPECT_THAT(loading(top + "caf\xE9,x,a,1\n"), IsRefused("line 5", "UTF-8"));
  EXPECT_THAT(loading(top + std::string(2'000'000, 'a')), IsRefused("line 5", "longer"));
}

TEST_F(TableReader, CountsLinesAcrossItsBuffers) {
  // Rows of odd length put a buffer's end between a CR and its LF.
  std::string text = header_ + "\r\n";
  for (int i = 0; i < 70'000; ++i) text += "a,x,a,0\r\n";
  EXPECT_THAT(loading(text + "a,x,a,?"), IsRefused("line 70002:"));
}

TEST_F(TableReader, RefusesWhatIsNotATextTable) {
  EXPECT_THAT(loading("\xFF\xFEs\0t\0"s), IsRefused("m.csv", "UTF-16"));
  EXPECT_THAT([&] { return load_mdp(write("m.xlsx", "PK")); }, IsRefused("m.xlsx", ".csv"));
  EXPECT_THAT([&] { return load_mdp(path("none.csv")); }, IsRefused("none.csv", "No such file"));
  EXPECT_THAT([&] { return load_mdp(path("")); }, IsRefused("directory"));
}

}  // namespace
}  // namespace rollcast::test
