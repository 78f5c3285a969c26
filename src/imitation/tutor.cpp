#include "imitation/tutor.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <rollcast/detail/lesson_work.hpp>

#include "backend/for_each.hpp"
#include "simulate/arrays.hpp"

namespace rollcast::imitation {
namespace {

constexpr std::size_t kWordsAtATime = 1U << 15;

}  // namespace

Tutor::Tutor(Context context, Mdp mdp, Oracle& oracle)
    : context_(std::move(context)), mdp_(std::move(mdp)), oracle_(&oracle) {}

core::Teacher Tutor::teacher(std::uint32_t beta, std::uint32_t envs) {
  if (const std::optional<Policy>& table = oracle_->expert().table()) {
    if (!table_) {
      // The uniform policy alone lacks a rule for each state.
      const Policy whole =
          *table != Policy::uniform()
              ? *table
              : Policy::deterministic(mdp_, std::vector(mdp_.states(), Policy::kAnyAction));
      table_.emplace(context_, mdp_, whole.view());
    }
    return {table_->rules.data(),
            table_->per_table,
            table_->per_step,
            1,
            0,
            table_->mixtures.view(),
            beta};
  }
  if (beta == 0) return {};
  questions_ = Buffer<std::uint32_t>(context_, envs);
  if (!oracle_->deterministic()) {
    labels_ = Buffer<std::uint32_t>(context_, envs);
    return {.rules = labels_.data(), .per_env = 1, .beta = beta};
  }
  labels_ = Buffer<std::uint32_t>(context_, std::span(oracle_->asked().known));
  const Cells& cells = oracle_->cells();
  return {labels_.data(), cells.per_instance(), cells.per_step(), 1, 0, {}, beta};
}

void Tutor::consult(const core::BatchView& batch, detail::Quota quota) {
  const Cells& cells = oracle_->cells();
  const bool remembers = oracle_->deterministic();
  backend::for_each(context_, batch.envs, kWordsAtATime,
                    detail::FindQuestions{batch, quota, cells.per_instance(), cells.per_step(),
                                          remembers ? labels_.data() : nullptr, questions_.data()});
  if (remembers) {
    answer_new_places(batch.envs);
  } else {
    answer_each_env(batch.envs);
  }
}

void Tutor::answer_new_places(std::uint32_t envs) {
  const std::size_t count = context_.engine()->keep_distinct(questions_.data(), envs);
  if (count == 0) return;
  const std::vector<std::uint32_t> labels =
      oracle_->ask(simulate::download(context_, questions_.data(), count));
  const Buffer<std::uint32_t> answers(context_, std::span(labels));
  backend::for_each(context_, static_cast<std::uint32_t>(count), kWordsAtATime,
                    detail::WriteAnswers{questions_.data(), answers.data(), labels_.data()});
  context_.synchronize();  // The answers are about to be freed.
}

void Tutor::answer_each_env(std::uint32_t envs) {
  std::vector<std::uint32_t> words = simulate::download(context_, questions_.data(), envs);
  std::vector<std::uint32_t> cells;
  std::ranges::remove_copy(words, std::back_inserter(cells), detail::kNoWord);
  const std::vector<std::uint32_t> labels = oracle_->ask(cells);
  auto next = labels.begin();
  for (std::uint32_t& word : words) word = word == detail::kNoWord ? 0 : *next++;
  context_.engine()->upload(labels_.data(), words.data(), envs * sizeof(std::uint32_t));
}

}  // namespace rollcast::imitation
