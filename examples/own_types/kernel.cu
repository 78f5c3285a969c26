#include <rollcast/extend/kernel.cuh>

#include "drone.hpp"

template class rollcast::extend::Kernel<Drone, Pilot>;
