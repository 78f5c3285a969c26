#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rollcast/controller.hpp>
#include <rollcast/data_set.hpp>
#include <rollcast/io/array_writer.hpp>
#include <rollcast/io/load_options.hpp>
#include <rollcast/io/log_file.hpp>
#include <rollcast/io/policy_file.hpp>
#include <rollcast/io/result_writers.hpp>
#include <rollcast/io/table_writer.hpp>
#include <rollcast/io/unfinished.hpp>
#include <rollcast/learn.hpp>
#include <rollcast/learner.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/offline.hpp>
#include <rollcast/play.hpp>
#include <rollcast/policy.hpp>
#include <rollcast/solve.hpp>

// A path's extension picks its format, and docs/files.md describes each. Loading throws
// InvalidArgument, naming the file, the place in it and the cause. Saving throws InvalidArgument
// for a path that cannot be written, and Error if a write fails; the old file then stays whole.

namespace rollcast {

/// Reads a CSV with a row for each outcome, Cassandra's .mdp or .pomdp, or a .npz: of dense arrays,
/// or from `save_mdp`.
[[nodiscard]] Mdp load_mdp(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a CSV in the names of `mdp`, a .npy or a .npz. Of a file that numbers its instances, it
/// takes those of `mdp`. A policy with steps needs the model to have its horizon already, and
/// keeps only the steps within it. For the chunks of a Family, open a PolicyFile.
[[nodiscard]] Policy load_policy(const std::filesystem::path& path, const Mdp& mdp);

/// Reads a CSV in the names of `mdp`. Nodes are numbered as they first appear.
[[nodiscard]] Controller load_controller(const std::filesystem::path& path, const Mdp& mdp);

/// A .npz holds all of the model, bit for bit.
/// @throws InvalidArgument where another format would lose something, such as a CSV its discount.
void save_mdp(const std::filesystem::path& path, const Mdp& mdp);

/// Writes how `policy` acts in `mdp`, to a CSV, a .npy or a .npz.
/// @throws InvalidArgument for a .npy of a policy over observations.
void save_policy(const std::filesystem::path& path, const Mdp& mdp, const Policy& policy);

/// A ValuesWriter for one batch.
void save_values(const std::filesystem::path& path, const Mdp& mdp, const Values& values);

/// A .npz holds all of it. A CSV holds the trajectories, or without any the counts, in the names
/// of `mdp`.
void save_data_set(const std::filesystem::path& path, const Mdp& mdp, const DataSet& data);
/// From such a .npz, or from a saved run of DAgger. Refuses one for other states or actions.
/// From a log it takes the actions as labels, and keeps their steps apart if `per_step`.
[[nodiscard]] DataSet load_data_set(const std::filesystem::path& path, const Mdp& mdp,
                                    bool per_step = false);

/// A row for each estimator, to a CSV.
void save_estimates(const std::filesystem::path& path, const OffPolicyResult& result);

/// These throw as saving would for a path alone, so that it can be refused before long work.
void check_can_save_policy(const std::filesystem::path& path);
/// For a data set, curves or a history.
void check_can_save_table(const std::filesystem::path& path);

/// From a .npy of shape [state], [state, feature] or [instance, state, feature].
[[nodiscard]] Features load_features(const std::filesystem::path& path, const Mdp& mdp);

struct NamedResult {
  std::string name;
  PlayResult result;
};

/// Of agents that played with the same options, to a CSV. A .npz also has each run's results.
void save_curves(const std::filesystem::path& path, std::span<const NamedResult> results);
void save_history(const std::filesystem::path& path, const Bandit& bandit,
                  const BanditHistory& history);

struct NamedLearning {
  std::string name;
  LearnResult result;
};

/// The same for agents that learned in an MDP. Their history is written as a log.
void save_curves(const std::filesystem::path& path, std::span<const NamedLearning> results);
void save_history(const std::filesystem::path& path, const Mdp& mdp,
                  const LearningHistory& history);

}  // namespace rollcast
