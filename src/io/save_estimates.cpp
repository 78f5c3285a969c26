#include <rollcast/io.hpp>

namespace rollcast {

void save_estimates(const std::filesystem::path& path, const OffPolicyResult& result) {
  TableWriter table(path, {"estimator", "value", "standard_error", "reliable"});
  for (const auto& [name, estimate] : result.estimates())
    table.row(name, estimate.value, estimate.standard_error, estimate.reliable);
  table.commit();
}

}  // namespace rollcast
