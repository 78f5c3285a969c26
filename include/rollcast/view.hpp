#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include <rollcast/buffer.hpp>

namespace rollcast {

/// An array that a call reads and does not own: on the host, in a Buffer, or on the GPU.
template <class T>
class View {
 public:
  View() = default;

  /// A vector, a span or an array on the host.
  template <std::ranges::contiguous_range Range>
    requires std::same_as<std::ranges::range_value_t<Range>, T>
  View(const Range& host)  // NOLINT(google-explicit-constructor): it stands in for the array.
      : data_(std::ranges::data(host)), size_(std::ranges::size(host)) {}

  View(const Buffer<T>& buffer)  // NOLINT(google-explicit-constructor): the same.
      : data_(buffer.data()), size_(buffer.size()), on_host_(buffer.on_host()) {}

  /// Memory of the context's GPU. It is read in the order of the context's stream.
  [[nodiscard]] static View on_device(const T* data, std::size_t size) {
    View view;
    view.data_ = data;
    view.size_ = size;
    view.on_host_ = false;
    return view;
  }

  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool on_host() const { return on_host_; }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
  bool on_host_ = true;
};

/// Indices of 64 bits, as array libraries make them, in `staging`. One that does not fit becomes
/// 2^32 - 1, which nothing accepts.
[[nodiscard]] View<std::uint32_t> narrow(const Context& context, View<std::int64_t> indices,
                                         Buffer<std::uint32_t>& staging);

}  // namespace rollcast
