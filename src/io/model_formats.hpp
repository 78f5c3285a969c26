#pragma once

#include <filesystem>

#include <rollcast/mdp.hpp>

#include "files/npz_reader.hpp"

namespace rollcast::io {

[[nodiscard]] Mdp load_csv_model(const std::filesystem::path& path, unsigned threads);
void save_csv_model(const std::filesystem::path& path, const Mdp& mdp);

[[nodiscard]] Mdp load_cassandra_model(const std::filesystem::path& path);
void save_cassandra_model(const std::filesystem::path& path, const Mdp& mdp);

/// From `P`, `R` and the like.
[[nodiscard]] Mdp load_dense_model(const NpzReader& file, bool actions_first);

/// As outcome lists, which is the one format that holds every model.
[[nodiscard]] Mdp load_listed_model(const NpzReader& file);
void save_listed_model(const std::filesystem::path& path, const Mdp& mdp);

/// `mdp` with the `horizon`, in which 0 is none, and the `discount` of a file that has them.
[[nodiscard]] Mdp with_settings_of(const NpzReader& file, Mdp mdp);

}  // namespace rollcast::io
