#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include <rollcast/buffer.hpp>
#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

namespace rollcast::detail {

Allocation::Allocation(const Context& context, std::size_t count, std::size_t element_bytes)
    : memory_(nullptr, Release{context.engine()}), bytes_(count * element_bytes) {
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / element_bytes) {
    throw InvalidArgument(fmt::format("an array of {} elements does not fit in memory", count));
  }
  if (count > 0) memory_.reset(context.engine()->allocate(bytes_));
}

Allocation::Allocation(const Context& context, std::span<const std::byte> host)
    : Allocation(context, host.size(), 1) {
  if (memory_) context.engine()->upload(data(), host.data(), bytes_);
}

void Allocation::Release::operator()(void* memory) const noexcept { engine->release(memory); }

std::optional<int> Allocation::device() const {
  return memory_ ? memory_.get_deleter().engine->device() : std::nullopt;
}

bool Allocation::usable_in(const Context& context) const {
  return !memory_ || memory_.get_deleter().engine->device() == context.engine()->device();
}

bool Allocation::ordered_with(const Context& context) const {
  return !memory_ || (usable_in(context) &&
                      memory_.get_deleter().engine->stream() == context.engine()->stream());
}

void Allocation::require_host() const {
  if (!on_host()) throw InvalidArgument("the array is on the device; copy it with to_host()");
}

void Allocation::zero() {
  if (memory_) memory_.get_deleter().engine->zero(data(), bytes_);
}

void Allocation::assign(const Allocation& other) {
  const std::shared_ptr<Engine>& engine = other.memory_.get_deleter().engine;
  if (bytes() != other.bytes() || device() != other.device()) {
    memory_ = {other.memory_ ? engine->allocate(other.bytes_) : nullptr, Release{engine}};
    bytes_ = other.bytes_;
  }
  if (!memory_ || this == &other) return;
  engine->copy(data(), other.data(), bytes_);
  memory_.get_deleter().engine = engine;  // Whose stream now orders it.
}

void Allocation::precede(void* stream) const {
  if (memory_) memory_.get_deleter().engine->precede(stream);
}

Allocation Allocation::to_host() const {
  Allocation copy(Context::reference(), bytes(), 1);
  if (memory_) memory_.get_deleter().engine->download(copy.data(), data(), bytes_);
  return copy;
}

}  // namespace rollcast::detail
