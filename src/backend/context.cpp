#include <omp.h>

#include <rollcast/context.hpp>

namespace rollcast {

Context Context::cpu(unsigned threads) {
  return Context(threads > 0 ? threads : static_cast<unsigned>(omp_get_max_threads()));
}

}  // namespace rollcast
