#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include <rollcast/context.hpp>
#include <rollcast/error.hpp>

#include "common.hpp"

// Lets a long call run without the GIL, show its progress and stop on Ctrl-C.
namespace rollcast::python {

/// A context, and how its calls show their progress.
struct Where {
  Context context;
  nb::object progress;  ///< A bool, or a function of the fraction.
};

/// The last keyword of every call that computes.
inline auto context_arg() { return "context"_a.none() = nb::none(); }

[[nodiscard]] const Context& context_of(const Where* where);

/// The innermost one on a thread hears the progress of that thread's work.
class Call {
 public:
  Call(const Where* where, const char* name);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  static void report(double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  const char* name_;
  nb::handle progress_;
  nb::object bar_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point heard_ = began_;
  Call* outer_;
};

/// `work(context)` must not touch Python objects.
template <class Work>
auto run(const Where* where, const char* name, const Work& work) {
  const Call call(where, name);
  const nb::gil_scoped_release release;
  return work(context_of(where));
}

/// An object whose calls change it. Without the GIL, a second thread has to be kept out.
template <class T>
class Exclusive {
 public:
  template <class Make>
  Exclusive(const Where* where, const Make& make)
      : where_(where != nullptr ? std::optional(*where) : std::nullopt),
        own_(run(where, "setup", make)) {}

  /// For work that is too short to give up the GIL, or that needs it.
  template <class Work>
  auto briefly(const Work& work) {
    if (busy_) throw Error("this object is already in a call, on this thread or another");
    busy_ = true;
    struct Done {
      bool* busy;
      ~Done() { *busy = false; }
    } const done{&busy_};
    return work(own_);
  }

  template <class Work>
  auto use(const char* name, const Work& work) {
    return briefly([&](T& own) {
      return run(where_ ? &*where_ : nullptr, name,
                 [&](const Context& /*context*/) { return work(own); });
    });
  }

 private:
  std::optional<Where> where_;
  T own_;
  bool busy_ = false;  ///< Changes only under the GIL.
};

}  // namespace rollcast::python
