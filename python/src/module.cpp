#include <omp.h>
#include <pthread.h>

#include <rollcast/error.hpp>
#include <rollcast/expert.hpp>
#include <rollcast/solve.hpp>

#include "common.hpp"

NB_MODULE(_core, module) {
  using namespace rollcast;
  using namespace rollcast::python;
#ifndef KMP_VERSION_MAJOR  // LLVM's OpenMP sees to this itself, under a lock that we would wait
                           // for.
  // A forked child would wait for ever on OpenMP's threads, which it does not have.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr);
#endif
  // Objects that a program still holds when it exits are no leak of ours.
  nb::set_leak_warnings(false);

  module.def("_version", [] { return ROLLCAST_VERSION; });
  const nb::exception<InvalidArgument> invalid(module, "InvalidArgument", PyExc_ValueError);
  const nb::exception<EndlessEpisode> endless(module, "EndlessEpisode", invalid);
  const nb::exception<OutOfQueries> out_of_queries(module, "OutOfQueries", invalid);
  for (const auto bind : {bind_context, bind_arrays, bind_models, bind_policies, bind_solving,
                          bind_simulating, bind_stepping, bind_imitation_parts, bind_imitation,
                          bind_bandits, bind_learning, bind_offline}) {
    bind(module);
  }
}
