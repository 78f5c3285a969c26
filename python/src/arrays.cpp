#include "arrays.hpp"

#include <string>

#include <nanobind/stl/pair.h>

#include <rollcast/error.hpp>

namespace rollcast::python {
namespace {

/// DLPack's number for the stream that CUDA calls 0.
constexpr std::uintptr_t kLegacyStream = 1;

bool is_on_gpu(nb::handle given) {
  return nb::hasattr(given, "__dlpack_device__") &&
         nb::cast<int>(given.attr("__dlpack_device__")()[0]) == nb::device::cuda::value;
}

/// The producer makes the context's stream wait for the array.
nb::ndarray<nb::ro> import_from_gpu(const Context& context, nb::handle given, const char* what) {
  const auto stream = std::max(reinterpret_cast<std::uintptr_t>(context.stream()), kLegacyStream);
  auto array = nb::cast<nb::ndarray<nb::ro>>(given.attr("__dlpack__")("stream"_a = stream));
  if (array.device_id() != context.device()) {
    throw InvalidArgument(std::string("the ") + what + " are on another GPU than the context");
  }
  return array;
}

bool is_index_list(const nb::ndarray<nb::ro>& array) {
  const nb::dlpack::dtype type = array.dtype();
  const bool fits = type == nb::dtype<std::int64_t>() || type == nb::dtype<std::int32_t>() ||
                    type == nb::dtype<std::uint32_t>();
  return fits && array.ndim() == 1 && (array.stride(0) == 1 || array.size() <= 1);
}

template <class T>
View<T> view_of(const nb::ndarray<nb::ro>& array) {
  const std::span values(static_cast<const T*>(array.data()), array.size());
  return array.device_type() == nb::device::cpu::value
             ? values
             : View<T>::on_device(values.data(), values.size());
}

}  // namespace

Array host_view(const void* data, nb::dlpack::dtype type, const Shape& shape, nb::handle owner,
                std::int64_t stride) {
  const nb::ndarray<nb::numpy> array(const_cast<void*>(data), shape.size(), shape.data(), owner,
                                     stride > 0 ? &stride : nullptr, type, nb::device::cpu::value);
  return nb::cast(array, nb::rv_policy::reference);
}

Array read_only(Array array) {
  array.attr("setflags")("write"_a = false);
  return array;
}

Shape table_shape(std::size_t instances, std::size_t steps, const Shape& rest) {
  Shape shape;
  for (const std::size_t length : {instances, steps}) {
    if (length > 1) shape.push_back(length);
  }
  shape.insert(shape.end(), rest.begin(), rest.end());
  return shape;
}

HostInput<double> reals(nb::handle given) {
  return nb::cast<HostInput<double>>(in_python("_arrays", "reals")(given));
}

HostInput<std::uint32_t> indices(nb::handle given, const char* what) {
  return nb::cast<HostInput<std::uint32_t>>(in_python("_arrays", "indices")(given, what));
}

View<std::uint32_t> IndexReader::read(const Context& context, nb::handle given, const char* what) {
  // NumPy would take microseconds over these two.
  const bool is_scalar = PyIndex_Check(given.ptr()) != 0 && PySequence_Check(given.ptr()) == 0;
  if (is_scalar && nb::try_cast(given, single_)) return std::span<const std::uint32_t>(&single_, 1);
  if (PyList_Check(given.ptr()) && nb::try_cast(given, listed_, false)) return listed_;
  if (context.backend() == Backend::kCuda && is_on_gpu(given)) {
    held_ = import_from_gpu(context, given, what);
    if (!is_index_list(held_)) {
      throw InvalidArgument(std::string("the ") + what +
                            " are on the GPU; expected one contiguous axis of int32 or int64");
    }
  } else if (!nb::try_cast(given, held_, false) || held_.device_type() != nb::device::cpu::value ||
             !is_index_list(held_)) {
    held_ = nb::ndarray<nb::ro>(indices(given, what));
  }
  if (held_.itemsize() == sizeof(std::uint32_t)) return view_of<std::uint32_t>(held_);
  return narrow(context, view_of<std::int64_t>(held_), narrowed_);
}

void bind_arrays(nb::module_& module) {
  nb::class_<DeviceArray>(module, "DeviceArray",
                          "An array on the GPU. Pass it to `torch.from_dlpack`, "
                          "`jax.numpy.from_dlpack` or `cupy.from_dlpack`.")
      .def(
          "__dlpack__",
          [](const DeviceArray& self, std::optional<std::intptr_t> stream,
             const nb::kwargs& options) {
            constexpr std::intptr_t kNoSynchronisation = -1;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocol passes streams as numbers.
            void* const handle = reinterpret_cast<void*>(stream.value_or(kLegacyStream));
            if (stream != kNoSynchronisation) self.precede(handle);
            return nb::cast(self.array, nb::rv_policy::reference).attr("__dlpack__")(**options);
          },
          nb::kw_only(), "stream"_a = nb::none(), "options"_a,
          "Makes `stream` wait for the array, and shares it.")
      .def("__dlpack_device__",
           [](const DeviceArray& self) {
             return std::pair(self.array.device_type(), self.array.device_id());
           })
      .def_prop_ro("shape",
                   [](const DeviceArray& self) {
                     return nb::tuple(nb::cast(Shape(self.array.shape_ptr(),
                                                     self.array.shape_ptr() + self.array.ndim())));
                   })
      .def(
          "numpy", [](const DeviceArray& self) { return self.to_host(); }, "A copy on the host.")
      .def(
          "__array__",
          [](const DeviceArray& self, const nb::args& /*dtype*/, const nb::kwargs& /*options*/) {
            return self.to_host();
          },
          nb::sig("def __array__(self, *args: object, **options: object) -> typing.Any"));
}

}  // namespace rollcast::python
