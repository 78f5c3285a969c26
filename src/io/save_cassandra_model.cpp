#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <rollcast/detail/model_data.hpp>

#include "files/output_file.hpp"
#include "files/place.hpp"
#include "files/text.hpp"
#include "io/cassandra_syntax.hpp"
#include "io/model_formats.hpp"

namespace rollcast::io {
namespace {

/// Other programs' readers know no exponent.
std::string plain(double number) {
  std::string text = fmt::format("{}", number);
  if (!text.contains('e')) return text;
  constexpr int kDigits = 17;
  return fmt::format("{:.{}f}", number,
                     std::max(kDigits - static_cast<int>(std::log10(std::abs(number))), 1));
}

class CassandraWriter {
 public:
  CassandraWriter(const std::filesystem::path& path, Mdp mdp)
      : path_(&path), mdp_(std::move(mdp)), file_(path) {}

  void write() && {
    check_shape();
    print("discount: {}\nvalues: reward\n", plain(mdp_.discount()));
    write_axis("states", mdp_.state_names(), mdp_.states());
    write_axis("actions", mdp_.action_names(), mdp_.actions());
    if (mdp_.observations() > 0)
      write_axis("observations", mdp_.observation_names(), mdp_.observations());
    print("start:");
    for (const double probability : mdp_.start()) print(" {}", plain(probability));
    print("\n\n");
    for (std::uint32_t action = 0; action < mdp_.actions(); ++action) {
      sights_.assign(mdp_.observations() > 0 ? mdp_.states() : 0, {});
      for (std::uint32_t state = 0; state < mdp_.states(); ++state) write_row(state, action);
      write_sights(action);
    }
    file_.write(text_);
    file_.commit();
  }

 private:
  using Chances = std::map<std::uint32_t, double>;

  [[noreturn]] void refuse(const std::string& lost) const {
    Place{path_}.refuse(
        fmt::format("Cassandra's format has no place for {}; save the model as .npz", lost));
  }

  void check_shape() const {
    if (mdp_.instances() > 1) refuse(fmt::format("{} instances", mdp_.instances()));
    if (mdp_.steps() > 1) refuse("tables that depend on the step");
    if (mdp_.data().noisy()) refuse("Gaussian reward noise");
    const core::ModelView model = mdp_.view();
    for (std::uint32_t i = 0; i < mdp_.outcome_count(); ++i) {
      if (model.terminal(i)) refuse("terminal outcomes");
    }
    if (!mdp_.data().info().complete) refuse("unavailable actions");
    if (mdp_.horizon()) refuse("a horizon, unless you remove it (--horizon none)");
    for (std::uint32_t i = 0; model.observations > 0 && i < model.start_begin[1]; ++i) {
      if (model.start_observation[i] != 0) refuse("an observation at the start");
    }
  }

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    constexpr std::size_t kBufferBytes = 1U << 16;
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
    if (text_.size() > kBufferBytes) file_.write(std::exchange(text_, {}));
  }

  void write_axis(const char* keyword, const Names& names, std::uint32_t count) {
    bool numbered = true;
    for (std::uint32_t i = 0; i < names.size(); ++i)
      numbered = numbered && names[i] == std::to_string(i);
    if (numbered) return print("{}: {}\n", keyword, count);
    print("{}:", keyword);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!is_cassandra_name(names[i])) refuse("the name " + quote(names[i]));
      print(" {}", names[i]);
    }
    print("\n");
  }

  void write_row(std::uint32_t state, std::uint32_t action) {
    const Names& names = mdp_.state_names();
    const std::string row = fmt::format("{} : {}", mdp_.action_names()[action], names[state]);
    std::map<std::uint32_t, Chances> joint;
    for (const Outcome& outcome : mdp_.outcomes(state, action)) {
      if (!joint[outcome.next_state].emplace(outcome.observation, outcome.probability).second) {
        refuse(fmt::format("the several rewards of {}, action {}, next state {}",
                           mdp_.describe(state), mdp_.action_names()[action],
                           names[outcome.next_state]));
      }
      if (outcome.reward == 0) continue;
      const std::string seen =
          mdp_.observations() > 0 ? " : " + mdp_.observation_names()[outcome.observation] : "";
      print("R: {} : {}{} {}\n", row, names[outcome.next_state], seen, plain(outcome.reward));
    }
    for (auto& [next, chances] : joint) {
      double sum = 0;
      for (const auto& [seen, chance] : chances) sum += chance;
      print("T: {} : {} {}\n", row, names[next], plain(sum));
      for (auto& [seen, chance] : chances) chance /= sum;
      if (mdp_.observations() > 0) keep_sights(next, std::move(chances));
    }
  }

  void keep_sights(std::uint32_t next, Chances chances) {
    const auto alike = [](const auto& a, const auto& b) {
      return a.first == b.first && std::abs(a.second - b.second) < 1e-12;
    };
    if (!sights_[next].empty() && !std::ranges::equal(sights_[next], chances, alike)) {
      refuse("observations that depend on the state before");
    }
    sights_[next] = std::move(chances);
  }

  void write_sights(std::uint32_t action) {
    for (std::uint32_t next = 0; next < sights_.size(); ++next) {
      // Other readers want a row even where no transition leads.
      if (sights_[next].empty()) sights_[next][0] = 1;
      for (const auto& [seen, chance] : sights_[next]) {
        print("O: {} : {} : {} {}\n", mdp_.action_names()[action], mdp_.state_names()[next],
              mdp_.observation_names()[seen], plain(chance));
      }
    }
  }

  const std::filesystem::path* path_;
  Mdp mdp_;
  OutputFile file_;
  std::string text_;
  std::vector<Chances> sights_;  ///< [next state], of the action that is being written.
};

}  // namespace

void save_cassandra_model(const std::filesystem::path& path, const Mdp& mdp) {
  CassandraWriter(path, mdp).write();
}

}  // namespace rollcast::io
