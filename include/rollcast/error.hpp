#pragma once

#include <stdexcept>

namespace rollcast {

/// The base of every exception that rollcast throws itself.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad input. The message names the place, the value and what was expected.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// With neither horizon nor discount, a policy may keep an episode going for ever.
class EndlessEpisode : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// Labelling a round would pass the cap on queries.
class OutOfQueries : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

}  // namespace rollcast
