#include <rollcast/envs.hpp>
#include <rollcast/extend.hpp>
#include <rollcast/extend/mountaincar.hpp>
#include <rollcast/mdp_builder.hpp>

#include "model/checks.hpp"

namespace rollcast {
namespace {

using extend::MountainCar;

MountainCar car_of(const MountainCarOptions& options) {
  constexpr std::uint32_t kMostPoints = 4096;
  model::check_range("the size", options.size, 1, kMostPoints);
  model::check_range("the number of points", options.points, 1, kMostPoints / options.size);
  return {options.size};
}

/// The middle of part `i` of `parts`.
double point(double low, double high, std::uint32_t i, std::uint32_t parts) {
  return low + (high - low) * (i + 0.5) / parts;
}

}  // namespace

Environment mountaincar(const MountainCarOptions& options) {
  return extend::environment(car_of(options));
}

Mdp discretised_mountaincar(const MountainCarOptions& options) {
  constexpr double kDiscount = 0.99;
  const MountainCar car = car_of(options);
  const std::uint32_t parts = options.size * options.points;
  const double share = 1.0 / (options.points * options.points);
  MdpBuilder builder(static_cast<std::uint32_t>(car.cells()), MountainCar::actions());
  extend::Random unused;
  for (std::uint32_t i = 0; i < parts; ++i) {
    const double start = point(MountainCar::kLeftmostStart, MountainCar::kRightmostStart, i, parts);
    builder.add_start(car.cell({start, 0}), 1.0 / parts);
    for (std::uint32_t j = 0; j < parts; ++j) {
      const MountainCar::State from{
          point(MountainCar::kLeftEdge, MountainCar::kRightEdge, i, parts),
          point(-MountainCar::kTopSpeed, MountainCar::kTopSpeed, j, parts)};
      for (std::uint32_t action = 0; action < MountainCar::actions(); ++action) {
        MountainCar::State to = from;
        const extend::Feedback feedback = MountainCar::step(to, action, unused);
        builder.add(car.cell(from), action,
                    {share, car.cell(to), feedback.reward, feedback.terminated});
      }
    }
  }
  return builder.build().with_discount(kDiscount);
}

}  // namespace rollcast
