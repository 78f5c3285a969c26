#include "fuzz/parsers.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include <sys/resource.h>
#include <unistd.h>

#include <rollcast/rollcast.hpp>

#include "io/numpy_files.hpp"

namespace rollcast::test {
namespace {

using Path = std::filesystem::path;

/// A file of this process's own, which is removed again.
class Scratch {
 public:
  explicit Scratch(const std::string& extension)
      : path_(std::filesystem::temp_directory_path() /
              ("rollcast-fuzz-" + std::to_string(getpid()) + extension)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove(path_); }

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

std::string contents(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// A changed byte would fail an archive's checksum before any of our code saw it. So an input is
// the members as text, each after a line with its name, and is zipped before it is read.
constexpr std::string_view kMemberMark = "\n@@";

std::string unzipped(const Members& members) {
  std::string text;
  for (const auto& [name, bytes] : members)
    text.append(kMemberMark).append(name).append("\n").append(bytes);
  return text;
}

template <class Save>
std::string unzipped_from(const Save& save) {
  const Scratch file(".npz");
  save(file.path());
  return unzipped(read_members(file.path()));
}

template <class Read>
auto zipping(const Read& read) {
  return [read](const Path& path) {
    const std::string text = contents(path);
    Members members{{"unused", ""}};
    for (std::size_t at = text.find(kMemberMark), end = 0; at != std::string::npos; at = end) {
      at += kMemberMark.size();
      end = text.find(kMemberMark, at);
      const std::string member = text.substr(at, end - at);
      std::string name = member.substr(0, std::min<std::size_t>(member.find('\n'), 40));
      std::erase_if(name, [](char c) { return c <= ' '; });
      members[name] = member.substr(member.find('\n') + 1);
    }
    const Scratch file(".npz");
    write_npz(file.path(), members);
    read(file.path());
  };
}

void read_model(const Path& path) { static_cast<void>(load_mdp(path)); }
void read_policy(const Path& path) {
  static_cast<void>(load_policy(path, tiger().with_horizon(2)));
}

void read_log(const Path& path) {
  const Context context = Context::reference();
  const Log log = load_log(path);
  static_cast<void>(evaluate_off_policy(context, log, Policy::uniform()));
  static_cast<void>(fit(context, log));
}

void read_spec(const Path& path) {
  const std::string text = contents(path);
  if (text.contains("file")) return;
  if (text.starts_with("b ")) static_cast<void>(open_bandit(text.substr(2)));
  if (text.starts_with("a ")) static_cast<void>(open_agent(text.substr(2)));
  if (text.starts_with("l ")) static_cast<void>(open_online_agent(text.substr(2)));
  if (text.starts_with("m ")) static_cast<void>(open_model("gridworld:" + text.substr(2)));
}

std::vector<Parser> make_parsers() {
  const Context context = Context::reference();
  const Mdp short_tiger = tiger().with_horizon(2);
  const Log log = sample_log(context, short_tiger, Policy::uniform(), {.episodes = 2});
  const std::vector<double> two{0.5, 0.5, 0, 1};
  const Scratch zipped(".npz");
  save_mdp(zipped.path(), tiger());
  const std::string archive = contents(zipped.path());
  return {
      {"model_csv", ".csv",
       "A "
       "title\nstate;action;next_state;probability;reward;terminal;step\n;;a;1\na;go;\"b\";25%;-1,"
       "5;no;0\r\na;go;a;3/4;1e3;TRUE;0\nb;1;é;1;;1;1\n",
       read_model},
      {"cassandra", ".pomdp",
       "discount: .9 values: cost\nstates: a b actions: 2 observations: 2\nstart exclude: a # "
       "b\nT: * identity\nT: 1 : a reset\nT: 0 : b\n.5 .5\nO: * uniform\nO: 0\n1 0\n0 1\nR: * : a "
       ": * : 1 -.1\nR: 0 : b\n1 2 3 4\n",
       read_model},
      {"archive", ".npz", archive, read_model},
      {"dense_npz", ".members",
       unzipped({{"P", npy("2, 1, 2", two)},
                 {"R", npy("2, 1, 2", two)},
                 {"start", npy("2,", std::vector{1.0, 0.0})}}),
       zipping(read_model)},
      {"listed_npz", ".members", unzipped_from([](const Path& path) { save_mdp(path, tiger()); }),
       zipping(read_model)},
      {"policy_csv", ".csv",
       "step,observation,action,probability\n0,hear-left,listen,1\n0,hear-right,listen,1\n1,hear-"
       "left,listen,1/3\n1,hear-left,open-right,2/3\n1,hear-right,open-left,1\n",
       read_policy},
      {"policy_npy", ".npy", npy("2, 3", std::vector{0.5, 0.5, 0.0, 0.0, 0.0, 1.0}), read_policy},
      {"policy_npz", ".members",
       unzipped_from([&](const Path& path) { save_policy(path, short_tiger, Policy::uniform()); }),
       zipping(read_policy)},
      {"log_csv", ".csv",
       "episode,step,state,action,reward,next_state,terminated,truncated,propensity,env\n0,0,a,x,1,"
       "b,0,0,0.5,0\n1,0,a,y,2,a,1,0,0.5,1\n0,1,b,x,-1,a,0,1,0.4,0\n2,0,b,y,0,b,0,0,0.6,1\n",
       read_log},
      {"log_npz", ".members", unzipped_from([&](const Path& path) { save_log(path, log); }),
       zipping(read_log)},
      {"data_set", ".members", unzipped_from([&](const Path& path) {
         save_data_set(path, short_tiger, labels_of(log, true));
       }),
       zipping([=](const Path& path) {
         static_cast<void>(clone(context, short_tiger, load_data_set(path, short_tiger)));
       })},
      {"controller", ".csv",
       "node,action,observation,next_node,probability\n,,,a,1\na,listen,,,0.5\na,open-left,,,0."
       "5\na,,hear-left,b\na,,,a\nb,open-right,,a\n",
       [](const Path& path) {
         static_cast<void>(control(tiger(), load_controller(path, tiger())));
       }},
      {"classification", ".csv", "x,y,label\n1,2,cat\n3,-4.5,dog\n",
       [](const Path& path) { static_cast<void>(load_classification(path)); }},
      {"map", ".txt", "S..\n.#T\n",
       [](const Path& path) { static_cast<void>(open_model("gridworld:file=" + path.string())); }},
      {"spec", ".txt", "b contextual:arms=2,means=1/0/0.5/1,sequence=0/1", read_spec}};
}

}  // namespace

bool Parser::accepts(std::string_view input) const {
  const Scratch file(extension);
  std::ofstream(file.path(), std::ios::binary) << input;
  // The library keeps to this limit, which the system does not enforce.
  constexpr rlim_t kMostBytes = 8 << 20;
  rlimit before{};
  getrlimit(RLIMIT_RSS, &before);
  const rlimit capped{kMostBytes, before.rlim_max};
  setrlimit(RLIMIT_RSS, &capped);
  bool accepted = true;
  try {
    read(file.path());
  } catch (const InvalidArgument&) {
    accepted = false;
  }
  setrlimit(RLIMIT_RSS, &before);
  return accepted;
}

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all = make_parsers();
  return all;
}

}  // namespace rollcast::test
