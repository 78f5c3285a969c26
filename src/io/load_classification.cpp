#include <vector>

#include <rollcast/io.hpp>

#include "io/labels.hpp"
#include "io/table_reader.hpp"

namespace rollcast {

Bandit load_classification(const std::filesystem::path& path, std::string_view label,
                           const std::vector<std::string>& ignored) {
  std::vector<io::Column> named{{label, true}};
  for (const std::string& name : ignored) named.push_back({name, true});
  io::TableReader table(path, named);
  const std::size_t end = table.take_other_columns();

  io::Labels classes;
  std::vector<std::uint32_t> labels;
  std::vector<double> features;
  while (table.next_row()) {
    labels.push_back(classes.add(table.name(0)));
    for (std::size_t column = named.size(); column < end; ++column)
      features.push_back(table.number(column));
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
