#include <rollcast/extend/kernel.cuh>
#include <rollcast/extend/mountaincar.hpp>

#include "launches.cuh"

template class rollcast::extend::Kernel<rollcast::extend::MountainCar>;

void rollcast::cuda::link_mountaincar() {}
