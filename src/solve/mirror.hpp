#pragma once

#include <span>
#include <type_traits>

#include <rollcast/buffer.hpp>
#include <rollcast/context.hpp>
#include <rollcast/detail/engine.hpp>

namespace rollcast::exact {

/// A host array where a back end can use it: in place on the host, and as a twin on a GPU.
template <class T>
class Mirror {
 public:
  /// A twin starts uninitialised.
  Mirror(const Context& context, std::span<T> host) : context_(&context), host_(host) {
    if (context.backend() == Backend::kCuda) twin_ = Twin(context, host.size());
  }

  [[nodiscard]] T* data() { return has_twin() ? twin_.data() : host_.data(); }

  void upload() {
    if (has_twin()) context_->engine()->upload(twin_.data(), host_.data(), host_.size_bytes());
  }

  void download() {
    if (has_twin()) context_->engine()->download(host_.data(), twin_.data(), host_.size_bytes());
  }

 private:
  using Twin = Buffer<std::remove_const_t<T>>;

  [[nodiscard]] bool has_twin() const { return twin_.size() > 0; }

  const Context* context_;
  std::span<T> host_;
  Twin twin_;
};

}  // namespace rollcast::exact
