#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <rollcast/context.hpp>

namespace rollcast {

namespace detail {

/// Untyped memory on a back end.
class Allocation {
 public:
  Allocation() = default;
  Allocation(const Context& context, std::size_t count, std::size_t element_bytes);
  Allocation(const Context& context, std::span<const std::byte> host);

  [[nodiscard]] void* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t bytes() const { return memory_ ? bytes_ : 0; }
  [[nodiscard]] std::optional<int> device() const;
  [[nodiscard]] bool on_host() const { return !device(); }
  [[nodiscard]] bool usable_in(const Context& context) const;
  [[nodiscard]] bool ordered_with(const Context& context) const;
  void require_host() const;
  void zero();
  void assign(const Allocation& other);
  void precede(void* stream) const;
  [[nodiscard]] Allocation to_host() const;

 private:
  struct Release {
    std::shared_ptr<Engine> engine;
    void operator()(void* memory) const noexcept;
  };

  std::unique_ptr<void, Release> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace detail

/// An array in the memory of a back end: on the device for `cuda`, else on the host.
/// It is moved, and only ever copied by name.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// Uninitialised.
  Buffer(const Context& context, std::size_t size) : memory_(context, size, sizeof(T)) {}
  /// A copy of `host`.
  Buffer(const Context& context, std::span<const T> host) : memory_(context, std::as_bytes(host)) {}

  /// A device pointer, unless on_host().
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.data()); }
  [[nodiscard]] std::size_t size() const { return memory_.bytes() / sizeof(T); }
  [[nodiscard]] bool on_host() const { return memory_.on_host(); }
  /// The number of the GPU that holds it.
  [[nodiscard]] std::optional<int> device() const { return memory_.device(); }
  [[nodiscard]] bool usable_in(const Context& context) const { return memory_.usable_in(context); }
  /// Usable, and on the same stream: `zero` and `to_host` take their turn with that context's work.
  [[nodiscard]] bool ordered_with(const Context& context) const {
    return memory_.ordered_with(context);
  }

  /// @throws InvalidArgument unless on_host().
  [[nodiscard]] std::span<const T> span() const& {
    memory_.require_host();
    return {data(), size()};
  }
  void span() const&& = delete;

  void zero() { memory_.zero(); }

  /// Becomes a copy of `other`, on its back end. It stays where it is if it already fits.
  void assign(const Buffer& other) { memory_.assign(other.memory_); }

  /// Makes a cudaStream_t wait for the work that writes this buffer. The host does not wait.
  void precede(void* stream) const { memory_.precede(stream); }

  /// A copy on the host. Waits for the work that writes this buffer.
  [[nodiscard]] Buffer to_host() const { return Buffer(memory_.to_host()); }

  /// This host buffer if `context` can use it, else a copy that it can.
  [[nodiscard]] Buffer moved_to(const Context& context) && {
    return usable_in(context) ? std::move(*this) : Buffer(context, span());
  }

 private:
  explicit Buffer(detail::Allocation memory) : memory_(std::move(memory)) {}

  detail::Allocation memory_;
};

}  // namespace rollcast
