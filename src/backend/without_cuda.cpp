#include <rollcast/detail/engine.hpp>
#include <rollcast/error.hpp>

namespace rollcast::detail {

int take_cuda_device(unsigned /*local_rank*/) { return 0; }

std::string cuda_obstacle(int /*wanted*/) { return "this build of rollcast was made without nvcc"; }

std::shared_ptr<Engine> make_cuda_engine(const CudaSettings& /*settings*/) {
  throw Error(cuda_obstacle(0));
}

}  // namespace rollcast::detail
