#include <algorithm>
#include <atomic>
#include <bit>
#include <exception>
#include <limits>
#include <new>
#include <numeric>
#include <string>
#include <thread>

#include <fmt/format.h>

#include <rollcast/detail/network.hpp>
#include <rollcast/error.hpp>
#include <rollcast/ranks.hpp>

namespace rollcast {
namespace {

using Block = detail::Network::Block;

/// In rising order of gravity. All ranks throw the gravest, so that all are caught alike.
enum class Fault : std::uint8_t { kNone, kOutOfQueries, kEndless, kBadInput, kOther };

/// What each rank says whenever they meet.
struct Notice {
  std::uint64_t bytes = 0;  ///< That it is about to send.
  Fault fault = Fault::kNone;
  std::array<char, sizeof(Block) - 9> message{};
};

Notice notice_of(const std::exception_ptr& error) {
  const auto notice = [](Fault fault, const char* message) {
    Notice made{.fault = fault};
    fmt::format_to_n(made.message.data(), made.message.size() - 1, "{}", message);
    return made;
  };
  try {
    std::rethrow_exception(error);
  } catch (const OutOfQueries& refusal) {
    return notice(Fault::kOutOfQueries, refusal.what());
  } catch (const EndlessEpisode& refusal) {
    return notice(Fault::kEndless, refusal.what());
  } catch (const InvalidArgument& refusal) {
    return notice(Fault::kBadInput, refusal.what());
  } catch (const std::bad_alloc&) {
    return notice(Fault::kOther, "out of host memory");
  } catch (const std::exception& failure) {
    return notice(Fault::kOther, failure.what());
  } catch (...) {
    return notice(Fault::kOther, "an exception of an unknown type");
  }
}

std::exception_ptr error_of(const Notice& notice, std::size_t rank) {
  const std::string message = fmt::format("rank {}: {}", rank, notice.message.data());
  if (notice.fault == Fault::kOutOfQueries) return std::make_exception_ptr(OutOfQueries(message));
  if (notice.fault == Fault::kEndless) return std::make_exception_ptr(EndlessEpisode(message));
  if (notice.fault == Fault::kBadInput) return std::make_exception_ptr(InvalidArgument(message));
  return std::make_exception_ptr(Error(message));
}

}  // namespace

/// Every collective call begins with a meeting. A rank that fails sends an alarm and goes to one
/// too, so it is heard wherever the others are, and none is left waiting.
class Ranks::Link {
 public:
  explicit Link(std::unique_ptr<detail::Network> network)
      : network_(std::move(network)), seat_(network_->seat()) {
    std::ranges::iota(in_order_, 0);
  }

  [[nodiscard]] const detail::Network::Seat& seat() const { return seat_; }
  [[nodiscard]] bool listening() const { return listener_ == std::this_thread::get_id(); }

  void listen() {
    if (listening() && network_->has_alarm()) meet({});
  }

  void run_together(const std::function<void()>& work) {
    const std::thread::id before = listener_.exchange(std::this_thread::get_id());
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    listener_ = before;
    if (!failure) return meet({});
    if (failure == agreed_) std::rethrow_exception(failure);
    for (unsigned rank = 0; rank < seat_.size; ++rank) {
      if (rank != seat_.rank) network_->send_alarm(rank);
    }
    meet(notice_of(failure), failure);
  }

  void exchange(std::span<const std::byte> own, const Receive& receive) {
    meet({own.size()});
    std::vector<std::uint64_t> sizes;
    std::vector<int> firsts;
    std::vector<int> counts;
    std::uint64_t total = 0;
    for (unsigned rank = 0; rank < seat_.size; ++rank) {
      const std::uint64_t count = (sizes.emplace_back(heard(rank).bytes) / sizeof(Block)) + 1;
      firsts.push_back(static_cast<int>(std::exchange(total, total + count)));
      counts.push_back(static_cast<int>(count));
    }
    if (total > std::numeric_limits<int>::max())
      throw InvalidArgument("the ranks would exchange over 2 TB at once; expected less");
    std::vector<Block> blocks(total);
    const auto place_of = [&](unsigned rank) {
      return std::as_writable_bytes(std::span(blocks).subspan(firsts[rank])).first(sizes[rank]);
    };
    std::ranges::copy(own, place_of(seat_.rank).begin());
    meet({});  // A rank may have had no room for the blocks.
    network_->all_gather(blocks, firsts, counts);
    for (unsigned rank = 0; rank < seat_.size; ++rank) receive(place_of(rank));
  }

 private:
  [[nodiscard]] Notice heard(unsigned rank) const { return std::bit_cast<Notice>(notices_[rank]); }

  /// Throws if any rank has failed.
  void meet(const Notice& own, const std::exception_ptr& failure = nullptr) {
    notices_[seat_.rank] = std::bit_cast<Block>(own);
    network_->all_gather(notices_, in_order_, ones_);
    Notice gravest;
    unsigned culprit = 0;
    for (unsigned rank = 0; rank < seat_.size; ++rank) {
      const Notice notice = heard(rank);
      if (notice.fault != Fault::kNone && rank != seat_.rank) network_->take_alarm(rank);
      if (notice.fault <= gravest.fault) continue;
      gravest = notice;
      culprit = rank;
    }
    if (gravest.fault == Fault::kNone) return;
    agreed_ = own.fault == gravest.fault ? failure : error_of(gravest, culprit);
    std::rethrow_exception(agreed_);
  }

  std::unique_ptr<detail::Network> network_;
  detail::Network::Seat seat_;
  std::vector<Block> notices_ = std::vector<Block>(seat_.size);
  std::vector<int> in_order_ = std::vector<int>(seat_.size);
  std::vector<int> ones_ = std::vector<int>(seat_.size, 1);
  std::atomic<std::thread::id> listener_;
  std::exception_ptr agreed_;  ///< The last error that every rank has heard of.
};

Ranks::Ranks(std::unique_ptr<detail::Network> network)
    : link_(std::make_shared<Link>(std::move(network))), alone_(link_->seat().size == 1) {}

unsigned Ranks::rank() const { return alone_ ? 0 : link_->seat().rank; }
unsigned Ranks::size() const { return alone_ ? 1 : link_->seat().size; }
unsigned Ranks::local_rank() const { return link_ ? link_->seat().local_rank : 0; }
unsigned Ranks::local_size() const { return link_ ? link_->seat().local_size : 1; }
unsigned Ranks::sharing_cores() const { return link_ ? link_->seat().sharing_cores : 1; }

Ranks Ranks::alone() const {
  Ranks own = *this;
  own.alone_ = true;
  return own;
}

bool Ranks::listening() const { return link_ && link_->listening(); }

void Ranks::listen() const {
  if (link_) link_->listen();
}

void Ranks::run_together(const std::function<void()>& work) const { link_->run_together(work); }

void Ranks::exchange(std::span<const std::byte> own, const Receive& receive) const {
  if (alone_) return receive(own);
  link_->exchange(own, receive);
}

Portion Ranks::portion(std::uint64_t instances, std::uint64_t replicas) const {
  Portion own{.instances = instances, .replicas = replicas, .rank = rank(), .ranks = size()};
  if (alone_ || own.envs() == 0) return own;
  const auto most_of = [&](std::uint64_t count) { return ((count - 1) / size()) + 1; };
  const bool by_instance = most_of(instances) * replicas <= instances * most_of(replicas);
  std::uint64_t& first = by_instance ? own.first_instance : own.first_replica;
  std::uint64_t& count = by_instance ? own.instances : own.replicas;
  const std::uint64_t longer = count % size();
  first = (count / size() * rank()) + std::min<std::uint64_t>(rank(), longer);
  count = (count / size()) + (rank() < longer ? 1 : 0);
  own.envs_before = first * (by_instance ? replicas : instances);
  own.spare = count == 0;
  if (own.spare) first -= ++count;
  return own;
}

std::filesystem::path Ranks::own_file(const std::filesystem::path& path) const {
  if (alone_) return path;
  std::error_code missing;
  if (std::filesystem::is_other(path, missing) || std::filesystem::is_directory(path, missing) ||
      !path.has_filename() || path.parent_path() == "/dev") {
    throw InvalidArgument(fmt::format(
        "{} is a folder, a pipe or a device; expected a name that each rank can make a file from",
        path.string()));
  }
  // Without an extension, a dot would make one.
  return path.parent_path() / fmt::format("{}{}{}-of-{}{}", path.stem().string(),
                                          path.has_extension() ? '.' : '-', rank(), size(),
                                          path.extension().string());
}

}  // namespace rollcast
