#include <rollcast/extend/kernel.cuh>

#include "support/own_types.hpp"

template class rollcast::extend::Kernel<rollcast::test::Walk, rollcast::test::Pacer>;
template class rollcast::extend::Kernel<rollcast::Mdp, rollcast::test::Listener>;
