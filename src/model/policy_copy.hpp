#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/core/policy_view.hpp>

namespace rollcast::model {

/// A policy's table where a back end can read it: in place on the host, and copied to a GPU.
class PolicyCopy {
 public:
  /// The arrays of `policy` must outlive this.
  PolicyCopy(const Context& context, const core::PolicyView& policy) : view_(policy) {
    if (context.backend() != Backend::kCuda) return;
    const auto upload = [&]<class T>(Buffer<T>& owner, const T*& pointer, std::size_t size) {
      owner = Buffer<T>(context, std::span(pointer, size));
      pointer = owner.data();
    };
    const std::size_t choices = view_.mixture_begin[view_.mixtures];
    upload(rules_, view_.rules, std::size_t{view_.tables} * view_.steps * view_.states);
    upload(mixture_begin_, view_.mixture_begin, std::size_t{view_.mixtures} + 1);
    upload(mixture_action_, view_.mixture_action, choices);
    upload(mixture_probability_, view_.mixture_probability, choices);
  }

  [[nodiscard]] const core::PolicyView& view() const { return view_; }

 private:
  core::PolicyView view_;
  Buffer<std::uint32_t> rules_;
  Buffer<std::uint32_t> mixture_begin_;
  Buffer<std::uint32_t> mixture_action_;
  Buffer<double> mixture_probability_;
};

}  // namespace rollcast::model
