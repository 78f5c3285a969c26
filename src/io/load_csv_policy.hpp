#pragma once

#include <filesystem>

#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::io {

[[nodiscard]] Policy load_csv_policy(const std::filesystem::path& path, const Mdp& mdp);

}  // namespace rollcast::io
