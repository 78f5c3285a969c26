#include <print>

#include "drone.hpp"

int main() {
  const rollcast::Context context;
  const rollcast::Fused flight = rollcast::extend::fuse(Drone{}, Pilot{});
  std::print("pilot {:.2f}, ", rollcast::estimate(context, flight).mean_return);
  std::println("table {:.2f}", rollcast::dagger(context, flight).value);
}
