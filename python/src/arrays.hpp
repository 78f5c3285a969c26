#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <nanobind/ndarray.h>

#include <rollcast/buffer.hpp>
#include <rollcast/view.hpp>

#include "common.hpp"

// Passes arrays between C++ and Python, without copies where their types allow.
namespace rollcast::python {

using Shape = std::vector<std::size_t>;
using Array = Typed<"numpy.typing.NDArray[typing.Any]">;
using ArrayLike = Typed<"numpy.typing.ArrayLike">;
using MaybeArray = Typed<"numpy.typing.NDArray[typing.Any] | None">;

/// A result in the memory of a GPU.
struct DeviceArray {
  nb::ndarray<nb::array_api> array;
  std::function<void(void* stream)> precede;
  std::function<Array()> to_host;
};

template <class T>
struct Signed {
  using type = T;
};
template <>
struct Signed<std::uint32_t> {
  using type = std::int32_t;
};
template <>
struct Signed<std::uint64_t> {
  using type = std::int64_t;
};

/// Unless `As` says otherwise, indices and counts are shown as signed, which every framework takes.
template <class T, class As = void>
using Shown = std::conditional_t<std::is_void_v<As>, typename Signed<T>::type, As>;

/// Memory that lives as long as `owner`. `stride` counts elements, and is for one axis alone.
[[nodiscard]] Array host_view(const void* data, nb::dlpack::dtype type, const Shape& shape,
                              nb::handle owner, std::int64_t stride = 0);

/// For a view of what later calls read.
[[nodiscard]] Array read_only(Array array);

/// `rest` after the axes of instances and of steps, unless they are of length 1.
[[nodiscard]] Shape table_shape(std::size_t instances, std::size_t steps, const Shape& rest);

template <class As = void, class T>
Array view(const std::vector<T>& values, nb::handle owner, const Shape& shape = {}) {
  return host_view(values.data(), nb::dtype<Shown<T, As>>(),
                   shape.empty() ? Shape{values.size()} : shape, owner);
}

template <class Owned>
std::pair<const Owned*, nb::capsule> keep(Owned owned) {
  auto* kept = new Owned(std::move(owned));
  return {kept,
          nb::capsule(kept, [](void* pointer) noexcept { delete static_cast<Owned*>(pointer); })};
}

template <class As = void, class T>
Array take(std::vector<T> values, const Shape& shape = {}) {
  const auto [kept, owner] = keep(std::move(values));
  return view<As>(*kept, owner, shape);
}

template <class As = void, class T>
Array take(Buffer<T> buffer, const Shape& shape);

/// None for a buffer that is empty, where the shape is not.
template <class As = void, class T>
Array view(const Buffer<T>& buffer, nb::handle owner, const Shape& shape) {
  if (buffer.size() == 0 && shape.front() > 0) return nb::none();
  const auto device = buffer.device();
  if (!device) return host_view(buffer.data(), nb::dtype<Shown<T, As>>(), shape, owner);
  return nb::cast(
      DeviceArray{{const_cast<T*>(buffer.data()), shape.size(), shape.data(), owner, nullptr,
                   nb::dtype<Shown<T, As>>(), nb::device::cuda::value, *device},
                  [&buffer](void* stream) { buffer.precede(stream); },
                  [&buffer, shape] { return take<As>(buffer.to_host(), shape); }});
}

template <class As, class T>
Array take(Buffer<T> buffer, const Shape& shape) {
  const auto [kept, owner] = keep(std::move(buffer));
  return view<As>(*kept, owner, shape);
}

/// One field of each of `rows`.
template <class Row, class T>
Array column(const std::vector<Row>& rows, T Row::* field, nb::handle owner) {
  static_assert(sizeof(Row) % sizeof(T) == 0);
  return host_view(rows.empty() ? nullptr : &(rows.front().*field), nb::dtype<Shown<T>>(),
                   {rows.size()}, owner, sizeof(Row) / sizeof(T));
}

/// The getter of a property that shows a vector.
template <class Self, class T>
auto listed(std::vector<T> Self::* member) {
  return [member](nb::pointer_and_handle<Self> self) { return view(self.p->*member, self.h); };
}

template <class T>
using HostInput = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const HostInput<T>& array) {
  return {array.data(), array.size()};
}

/// These take whatever NumPy does, and copy only if it has another type or layout.
[[nodiscard]] HostInput<double> reals(nb::handle given);
[[nodiscard]] HostInput<std::uint32_t> indices(nb::handle given, const char* what);

template <class T>
std::vector<T> vector_of(const HostInput<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// Reads indices that come anew in every step, from the host or from the context's GPU.
class IndexReader {
 public:
  /// Valid until the next call.
  View<std::uint32_t> read(const Context& context, nb::handle given, const char* what);

 private:
  std::uint32_t single_ = 0;
  std::vector<std::uint32_t> listed_;
  nb::ndarray<nb::ro> held_;
  Buffer<std::uint32_t> narrowed_;
};

}  // namespace rollcast::python
