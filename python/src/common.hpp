#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace rollcast::python {

namespace nb = nanobind;
using namespace nb::literals;

template <std::size_t kSize>
struct TypeName {
  constexpr TypeName(const char (&name)[kSize]) { std::copy_n(name, kSize, text); }
  char text[kSize]{};
};

/// Any object, under a name for the type stubs.
template <TypeName kName>
struct Typed : nb::object {
  using nb::object::object;
  Typed(nb::object any) : nb::object(std::move(any)) {}

  // NOLINTBEGIN(readability-identifier-naming): nanobind's names.
  static constexpr auto Name = nb::detail::const_name(kName.text);
  static bool check_(nb::handle /*any*/) { return true; }
  // NOLINTEND(readability-identifier-naming)
};

/// A whole number, which may be written like 1e6.
template <class T>
struct Count {
  T value;
  operator T() const { return value; }
};
using Count32 = Count<std::uint32_t>;
using Count64 = Count<std::uint64_t>;

template <class T>
std::optional<T> plain(const std::optional<Count<T>>& count) {
  return count ? std::optional(count->value) : std::nullopt;
}

/// A function of one of the package's modules in Python.
inline nb::object in_python(const char* module, const char* name) {
  return nb::module_::import_((std::string("rollcast.") + module).c_str()).attr(name);
}

/// A class of results, whose repr lists its numbers.
template <class T, class... Bases>
nb::class_<T, Bases...> result_class(nb::module_& module, const char* name, const char* doc) {
  nb::class_<T, Bases...> bound(module, name, doc);
  bound.def("__repr__",
            [](nb::handle self) { return nb::str(in_python("_show", "describe")(self)); });
  return bound;
}

void bind_context(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_models(nb::module_& module);
void bind_policies(nb::module_& module);
void bind_solving(nb::module_& module);
void bind_simulating(nb::module_& module);
void bind_stepping(nb::module_& module);
void bind_imitation_parts(nb::module_& module);
void bind_imitation(nb::module_& module);
void bind_bandits(nb::module_& module);
void bind_learning(nb::module_& module);
void bind_offline(nb::module_& module);

}  // namespace rollcast::python

template <class T>
struct nanobind::detail::type_caster<rollcast::python::Count<T>> {
  NB_TYPE_CASTER(rollcast::python::Count<T>, io_name("int | float", "int"))

  bool from_python(handle source, std::uint32_t flags, cleanup_list* cleanup) noexcept {
    if (PyFloat_Check(source.ptr())) {
      const double number = PyFloat_AsDouble(source.ptr());
      const double most = std::min(0x1p53, static_cast<double>(std::numeric_limits<T>::max()));
      const bool whole = number >= 0 && number <= most && number == std::floor(number);
      if (whole) value.value = static_cast<T>(number);
      return whole;
    }
    make_caster<T> integer;
    if (!integer.from_python(source, flags, cleanup)) return false;
    value.value = integer.value;
    return true;
  }

  static handle from_cpp(Value count, rv_policy policy, cleanup_list* cleanup) noexcept {
    return make_caster<T>::from_cpp(count.value, policy, cleanup);
  }
};
