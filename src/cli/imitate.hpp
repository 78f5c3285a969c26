#pragma once

#include "job.hpp"
#include "report.hpp"

namespace rollcast::cli {

[[nodiscard]] Learner learner_of(const ImitationArguments& given, const Mdp& mdp);

[[nodiscard]] Report run_clone(const Job& job);
[[nodiscard]] Report run_dagger(const Job& job);

}  // namespace rollcast::cli
