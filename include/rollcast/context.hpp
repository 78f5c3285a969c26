#pragma once

namespace rollcast {

class Context {
 public:
  [[nodiscard]] static Context reference() { return Context(1); }
  [[nodiscard]] static Context cpu(unsigned threads = 0);
  /// The host threads that a call may use.
  [[nodiscard]] unsigned threads() const { return threads_; }

 private:
  explicit Context(unsigned threads) : threads_(threads) {}
  unsigned threads_;
};

}  // namespace rollcast
