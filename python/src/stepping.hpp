#pragma once

#include <cstddef>

#include <rollcast/error.hpp>

#include "arrays.hpp"
#include "calls.hpp"

// What the steppers of MDPs and of bandits share.
namespace rollcast::python {

template <class Own>
struct Stepping {
  Own stepper;
  Context context;
  std::size_t size;
  IndexReader reader;
};

/// Reads a member that has an entry for each of its owner's rewards.
template <class As = void, class Self, class T>
auto flat_array(Buffer<T> Self::* member) {
  return [member](nb::pointer_and_handle<Self> self) {
    return view<As>(self.p->*member, self.h, {self.p->reward.size()});
  };
}

template <class As = void, class T>
auto copy_of_rows(const Buffer<T>& table, std::size_t rows) {
  Buffer<T> copy;
  copy.assign(table);
  return take<As>(std::move(copy), {rows, table.size() / rows});
}

/// A copy of a stepper's `current` arrays, in `out` or else in a new object. `for_each(visit, to,
/// from)` visits each pair of them.
template <class Result, class ForEach>
nb::object copy_of(const Result& current, nb::handle out, const ForEach& for_each) {
  nb::object result = out.is_none() ? nb::cast(Result{}) : nb::borrow(out);
  for_each([&](auto& to, const auto& from) { to.assign(from); }, nb::cast<Result&>(result),
           current);
  return result;
}

/// Refuses an `out` that `copy_of` would have to move, from under the arrays that show it.
template <class Result, class ForEach>
void check_fits(const Result& current, nb::handle out, const ForEach& for_each) {
  if (out.is_none()) return;
  if (!nb::isinstance<Result>(out))
    throw nb::type_error("out must be an earlier result of this stepper");
  for_each(
      [](const auto& to, const auto& from) {
        if (to.size() != from.size() || to.device() != from.device())
          throw InvalidArgument("out does not fit; expected an earlier result of this stepper");
      },
      nb::cast<const Result&>(out), current);
}

/// Takes a step with `given`, and copies what the stepper then shows.
template <class Own, class ForEach>
nb::object step_with(Exclusive<Stepping<Own>>& held, nb::handle given, nb::handle out,
                     const ForEach& for_each) {
  // Fewer environments than this are done before another thread could start.
  constexpr std::size_t kWorthTheGil = 1U << 14;
  return held.briefly([&](Stepping<Own>& own) {
    check_fits(own.stepper.current(), out, for_each);
    const View<std::uint32_t> actions = own.reader.read(own.context, given, "actions");
    if (own.size < kWorthTheGil) {
      own.stepper.step(actions);
    } else {
      const nb::gil_scoped_release release;
      own.stepper.step(actions);
    }
    return copy_of(own.stepper.current(), out, for_each);
  });
}

}  // namespace rollcast::python
