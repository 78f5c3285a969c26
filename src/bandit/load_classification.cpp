#include <map>
#include <vector>

#include <fmt/format.h>

#include <rollcast/bandit.hpp>

#include "files/labels.hpp"
#include "files/table_reader.hpp"
#include "files/text.hpp"

namespace rollcast {
namespace {

template <class Read>
auto with_hint(std::string_view hint, const Read& read) {
  try {
    return read();
  } catch (const InvalidArgument& error) {
    throw InvalidArgument(fmt::format("{} ({})", error.what(), hint));
  }
}

}  // namespace

Bandit load_classification(const std::filesystem::path& path, std::string_view label,
                           const std::vector<std::string>& ignored) {
  std::vector<io::Column> named{{label, true}};
  for (const std::string& name : ignored) named.push_back({name, true});
  io::TableReader table = with_hint("name the column of classes with label=COLUMN",
                                    [&] { return io::TableReader(path, named); });
  const std::size_t end = table.take_other_columns();

  io::Labels classes;
  std::map<std::string, std::string> spellings;
  std::vector<std::uint32_t> labels;
  std::vector<double> features;
  while (table.next_row()) {
    const std::uint32_t known = classes.size();
    if (labels.emplace_back(classes.add(table.name(0))) == known) {
      const auto [other, is_new] =
          spellings.emplace(io::loose_spelling(classes[known]), classes[known]);
      if (!is_new) {
        table.place().refuse(fmt::format("the class {} looks like {}; expected one spelling",
                                         io::quote(classes[known]), io::quote(other->second)));
      }
    }
    for (std::size_t column = named.size(); column < end; ++column) {
      features.push_back(
          with_hint("leave a column out with ignore=COLUMN", [&] { return table.number(column); }));
    }
  }
  io::Labels::Numbering numbering = classes.number();
  for (std::uint32_t& id : labels) id = numbering.index[id];

  const io::Place file{&path};
  file.require_memory(12.0 * static_cast<double>(labels.size()) * classes.size(),
                      "a mean for each row and class");
  Bandit bandit =
      file.blame([&] { return Bandit::classification(features, labels, classes.size()); });
  bandit.arm_names = std::move(numbering.names);
  return bandit;
}

}  // namespace rollcast
