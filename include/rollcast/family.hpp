#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <rollcast/context.hpp>
#include <rollcast/mdp.hpp>

namespace rollcast {

/// Numbered instances of a model that are made on demand, so that more of them can be worked
/// through than fit in memory. An instance is the same in every chunk and on every back end.
class Family {
 public:
  /// Makes `count` instances, from number `first` on, in the memory of `context` if it can.
  /// The family gives them their numbers, so `Mdp::stack` of models built by hand will do.
  using Make = std::function<Mdp(const Context& context, std::uint64_t first, std::uint32_t count)>;

  /// The instances numbered from `first` to `first` + `size` - 1.
  Family(Make make, std::uint64_t size, std::uint64_t first = 0);
  /// The instances of a model that exists already.
  explicit Family(const Mdp& mdp);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t first() const { return first_; }

  /// Every instance is made with this horizon, or this discount.
  [[nodiscard]] Family with_horizon(std::optional<std::uint32_t> horizon) const;
  [[nodiscard]] Family with_discount(double discount) const;

  /// `count` instances, starting `offset` after the family's first. They keep their numbers.
  [[nodiscard]] Family slice(std::uint64_t offset, std::uint64_t count) const;
  /// The same, made.
  [[nodiscard]] Mdp make(const Context& context, std::uint64_t offset, std::uint32_t count) const;
  /// All instances as one batch. @throws InvalidArgument if an Mdp cannot hold them.
  [[nodiscard]] Mdp make_all(const Context& context) const;

  /// Calls `visit` on consecutive batches that cover the family. Each is small enough for its
  /// tables, and values for each step of its horizon, to take about 10 MB for each host thread,
  /// up to 16 threads, or about 1 GB on a GPU. A larger instance comes alone.
  void for_each_chunk(const Context& context, const std::function<void(const Mdp&)>& visit) const;

 private:
  Make make_;
  std::uint64_t size_;
  std::uint64_t first_;
};

}  // namespace rollcast
