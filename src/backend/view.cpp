#include <cstddef>
#include <cstdint>

#include <rollcast/detail/narrow.hpp>
#include <rollcast/error.hpp>
#include <rollcast/view.hpp>

#include "backend/for_each.hpp"

namespace rollcast {

View<std::uint32_t> narrow(const Context& context, View<std::int64_t> indices,
                           Buffer<std::uint32_t>& staging) {
  constexpr std::size_t kAtATime = std::size_t{1} << 16;
  if (indices.size() > ~0U) throw InvalidArgument("there are 2^32 indices or more; expected fewer");
  const bool for_gpu = context.backend() == Backend::kCuda;
  if (!indices.on_host() && !for_gpu) {
    throw InvalidArgument("the indices are on the GPU; expected a cuda context");
  }
  const auto run_in = [&](const Context& where) {
    if (staging.size() != indices.size() || !staging.ordered_with(where))
      staging = {where, indices.size()};
    backend::for_each(where, static_cast<std::uint32_t>(indices.size()), kAtATime,
                      detail::NarrowIndex{indices.data(), staging.data()});
  };
  if (indices.on_host() && for_gpu) {
    run_in(Context::reference());
  } else {
    run_in(context);
  }
  return staging;
}

}  // namespace rollcast
