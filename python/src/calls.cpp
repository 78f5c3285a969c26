#include "calls.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace rollcast::python {
namespace {

thread_local Call* innermost = nullptr;

}  // namespace

const Context& context_of(const Where* where) {
  static const Context usual({.progress = Call::report});
  return where != nullptr ? where->context : usual;
}

Call::Call(const Where* where, const char* name)
    : name_(name),
      progress_(where != nullptr ? nb::handle(where->progress) : nb::handle(Py_True)),
      outer_(std::exchange(innermost, this)) {}

Call::~Call() {
  innermost = outer_;
  if (!bar_.is_valid()) return;
  const nb::error_scope pending;
  try {
    bar_.attr("close")();
  } catch (nb::python_error& error) {
    error.discard_as_unraisable(bar_);
  }
}

void Call::report(double fraction) {
  using namespace std::chrono_literals;
  Call* const call = innermost;
  if (call == nullptr) return;
  // Another thread may hold the GIL for milliseconds, so a bar does not ask for it often.
  const bool is_flag = call->progress_.is(Py_True) || call->progress_.is(Py_False);
  const Clock::time_point now = Clock::now();
  if (is_flag && now - call->heard_ < 100ms) return;
  call->heard_ = now;
  const nb::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (!is_flag) {
    call->progress_(fraction);
  } else if (call->progress_.is(Py_True) && now - call->began_ > 1s) {
    if (!call->bar_.is_valid()) call->bar_ = in_python("_show", "Bar")(call->name_);
    call->bar_(fraction);
  }
}

void bind_context(nb::module_& module) {
  using Progress = Typed<"bool | collections.abc.Callable[[float], object]">;
  nb::class_<Where>(module, "Context", "Says where work runs. Every back end gives the same bits.")
      .def(
          "__init__",
          [](Where* self, std::string_view backend, unsigned threads, std::string instruction_set,
             int device, std::uintptr_t stream, Progress progress) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give their streams as numbers.
            void* const handle = reinterpret_cast<void*>(stream);
            new (self) Where{Context({backend_named(backend), threads, std::move(instruction_set),
                                      device, handle, 0, Call::report}),
                             std::move(progress)};
          },
          "backend"_a = "auto", nb::kw_only(), "threads"_a = 0, "instruction_set"_a = "",
          "device"_a = 0, "stream"_a = 0, "progress"_a = true,
          "`backend` is auto, cuda, cpu or reference, and 0 `threads` takes every core. `stream` "
          "is the number of a CUDA\n"
          "stream. `progress` shows a bar on a terminal or in a notebook, or is a function of the "
          "fraction done.")
      .def_prop_ro("backend", [](const Where& self) { return to_string(self.context.backend()); })
      .def_prop_ro("threads", [](const Where& self) { return self.context.threads(); })
      .def(
          "synchronize", [](const Where& self) { self.context.synchronize(); },
          nb::call_guard<nb::gil_scoped_release>(), "Waits for all that was launched.")
      .def("__repr__", [](const Where& self) {
        return "<Context " + std::string(to_string(self.context.backend())) + ": " +
               self.context.description() + ">";
      });
  module.def("cuda_obstacle", &cuda_obstacle, "device"_a = 0,
             "Why the cuda back end cannot be used; empty if it can.");
  module.def("instruction_sets", &instruction_sets,
             "Those that the cpu back end can use here, fastest first.");
}

}  // namespace rollcast::python
