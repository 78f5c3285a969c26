#include <cstdio>

#include "drone.hpp"

int main() {
  const rollcast::Context context;
  const rollcast::Fused flight = rollcast::extend::fuse(Drone{}, Pilot{});
  std::printf("pilot %.2f, ", rollcast::estimate(context, flight).mean_return);
  std::printf("table %.2f\n", rollcast::dagger(context, flight).value);
}
