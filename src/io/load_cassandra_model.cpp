#include <algorithm>
#include <span>
#include <vector>

#include <fmt/format.h>

#include <rollcast/mdp_builder.hpp>

#include "io/cassandra_file.hpp"
#include "io/model_formats.hpp"
#include "io/row_checks.hpp"
#include "model/checks.hpp"

namespace rollcast::io {
namespace {

/// Spells the entries out as outcomes, once it is known that they will fit.
class Expansion {
 public:
  explicit Expansion(const std::filesystem::path& path) : path_(&path), file_(path) {}

  Mdp build() && {
    check_room_for(file_.transitions, file_.states.count);
    read_sights();
    double outcomes = 0;
    for_each_transition(
        [&](std::uint32_t action, std::uint32_t /*state*/, const detail::Share& next) {
          outcomes += static_cast<double>(sights(action, next.action).size());
        });
    require_room(outcomes);

    MdpBuilder builder(file_.states.count, file_.actions.count);
    builder.name_states(file_.states.names)
        .name_actions(file_.actions.names)
        .reserve(static_cast<std::size_t>(outcomes));
    if (file_.observations.count > 0)
      builder.observe(file_.observations.count, file_.observations.names);
    for (const auto& [state, probability] : file_.start) builder.add_start(state, probability);
    for_each_transition([&](std::uint32_t action, std::uint32_t state, const detail::Share& next) {
      for (const auto& [seen, chance] : sights(action, next.action)) {
        const double value = file_.rewards.at(
            {action, state, next.action, file_.observations.count > 0 ? seen : Entries::kAll});
        builder.add(state, action,
                    {.probability = next.probability * chance,
                     .next_state = next.action,
                     .reward = file_.costs ? -value : value,
                     .observation = seen});
      }
    });
    return builder.build().with_discount(file_.discount);
  }

 private:
  void require_room(double outcomes) const {
    constexpr double kBytesPerOutcome = 96;
    Place{path_}.blame([&] {
      model::check_range("the number of outcomes", static_cast<std::uint64_t>(outcomes), 0,
                         kMaxOutcomes);
    });
    Place{path_}.require_memory(kBytesPerOutcome * outcomes, "the model");
  }

  /// One word, such as `uniform`, can stand for more outcomes than there is memory.
  void check_room_for(const Entries& table, std::uint32_t columns) const {
    double size = 0;
    for (std::uint32_t action = 0; action < file_.actions.count; ++action) {
      for (std::uint32_t state = 0; state < file_.states.count && size <= kMaxOutcomes; ++state) {
        const std::size_t own = table.row_size(action, state, columns, file_.start);
        if (own == 0 && &table == &file_.transitions) refuse_missing("T", action, state);
        size += static_cast<double>(own);
      }
    }
    require_room(size);
  }

  [[noreturn]] void refuse_missing(const char* table, std::uint32_t action,
                                   std::uint32_t state) const {
    Place{path_}.refuse(fmt::format("no entry covers {}; expected probabilities that sum to 1",
                                    describe(table, action, state)));
  }

  [[nodiscard]] std::string describe(const char* table, std::uint32_t action,
                                     std::uint32_t state) const {
    return fmt::format("\"{}: {} : {}\"", table, file_.actions.names[action],
                       file_.states.names[state]);
  }

  /// Rescales the row.
  void normalize(const char* table, std::uint32_t action, std::uint32_t state, std::uint64_t line,
                 Entries::Row& row) const {
    double sum = 0;
    for (const detail::Share& share : row) sum += share.probability;
    check_sum(sum, {path_, line}, [&] { return describe(table, action, state); });
    for (detail::Share& share : row) share.probability /= sum;
  }

  /// A row that is missing is an error only if a transition leads to it.
  void read_sights() {
    if (file_.observations.count == 0) return;
    check_room_for(file_.sights, file_.observations.count);
    Entries::Row row;
    for (std::uint32_t action = 0; action < file_.actions.count; ++action) {
      for (std::uint32_t state = 0; state < file_.states.count; ++state) {
        const std::uint64_t line =
            file_.sights.read_row(action, state, file_.observations.count, file_.start, row);
        if (!row.empty()) normalize("O", action, state, line, row);
        sights_.insert(sights_.end(), row.begin(), row.end());
        sight_begin_.push_back(sights_.size());
      }
    }
  }

  [[nodiscard]] std::span<const detail::Share> sights(std::uint32_t action,
                                                      std::uint32_t state) const {
    static constexpr detail::Share kNone{0, 1};
    if (file_.observations.count == 0) return {&kNone, 1};
    const std::size_t* const edges =
        &sight_begin_[std::size_t{action} * file_.states.count + state];
    if (edges[0] == edges[1]) refuse_missing("O", action, state);
    return {&sights_[edges[0]], edges[1] - edges[0]};
  }

  template <class Visit>
  void for_each_transition(const Visit& visit) const {
    Entries::Row row;
    for (std::uint32_t action = 0; action < file_.actions.count; ++action) {
      for (std::uint32_t state = 0; state < file_.states.count; ++state) {
        normalize("T", action, state,
                  file_.transitions.read_row(action, state, file_.states.count, file_.start, row),
                  row);
        for (const detail::Share& next : row) visit(action, state, next);
      }
    }
  }

  const std::filesystem::path* path_;
  CassandraFile file_;
  Entries::Row sights_;
  std::vector<std::size_t> sight_begin_{0};  ///< [action][next state]
};

}  // namespace

Mdp load_cassandra_model(const std::filesystem::path& path) { return Expansion(path).build(); }

}  // namespace rollcast::io
