#pragma once

#include <cstdint>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/flow.hpp>
#include <rollcast/mdp.hpp>
#include <rollcast/policy.hpp>

namespace rollcast::exact {

/// Owns the arrays of a core::Inflows. They are sorted on the host, and moved to a back end.
class InflowIndex {
 public:
  InflowIndex() = default;
  InflowIndex(const Context& context, const Mdp& mdp, const Policy& policy);

  [[nodiscard]] core::Inflows view() const {
    return {begin_.data(), row_.data(), probability_.data()};
  }

 private:
  Buffer<std::uint32_t> begin_;
  Buffer<std::uint32_t> row_;
  Buffer<double> probability_;
};

}  // namespace rollcast::exact
