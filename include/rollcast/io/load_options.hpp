#pragma once

namespace rollcast {

/// How to read a model's file.
struct LoadOptions {
  /// In a .npz of dense arrays, P is [A, S, S] and not [S, A, S].
  bool actions_first = false;
  unsigned threads = 0;  ///< For a large CSV; 0 takes every core.
};

}  // namespace rollcast
