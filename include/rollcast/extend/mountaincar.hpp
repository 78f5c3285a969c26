#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/maths.hpp>
#include <rollcast/extend/concepts.hpp>

namespace rollcast::extend {

/// Moore's (1990) car in a valley, with the numbers of Gymnasium's MountainCar-v0. Actions 0 to 2
/// push left, coast and push right.
struct MountainCar {
  static constexpr double kLeftEdge = -1.2;
  static constexpr double kRightEdge = 0.6;
  static constexpr double kGoal = 0.5;
  static constexpr double kTopSpeed = 0.07;
  static constexpr double kLeftmostStart = -0.6;
  static constexpr double kRightmostStart = -0.4;

  struct State {
    double position;
    double velocity;
  };

  std::uint32_t size = 64;  ///< The cells along each of the two axes.

  static constexpr std::uint32_t actions() { return 3; }
  static constexpr std::uint32_t horizon() { return 200; }
  [[nodiscard]] std::uint64_t cells() const { return std::uint64_t{size} * size; }

  ROLLCAST_INLINE static State reset(Random& random) {
    return {random.uniform(kLeftmostStart, kRightmostStart), 0};
  }

  ROLLCAST_INLINE static Feedback step(State& car, std::uint32_t action, Random& /*random*/) {
    constexpr double kForce = 0.001;
    constexpr double kGravity = 0.0025;
    const double push = (action - 1.0) * kForce - core::cos_of(3 * car.position) * kGravity;
    car.velocity = clamp(car.velocity + push, -kTopSpeed, kTopSpeed);
    car.position = clamp(car.position + car.velocity, kLeftEdge, kRightEdge);
    if (car.position == kLeftEdge && car.velocity < 0) car.velocity = 0;
    return {-1, car.position >= kGoal && car.velocity >= 0};
  }

  /// The position's band x `size` + the velocity's.
  [[nodiscard]] ROLLCAST_INLINE std::uint32_t cell(const State& car) const {
    return band(car.position, kLeftEdge, kRightEdge) * size +
           band(car.velocity, -kTopSpeed, kTopSpeed);
  }

 private:
  ROLLCAST_INLINE static double clamp(double x, double low, double high) {
    x = x < low ? low : x;
    return x > high ? high : x;
  }

  [[nodiscard]] ROLLCAST_INLINE std::uint32_t band(double x, double low, double high) const {
    const auto number = static_cast<std::uint32_t>((x - low) * (1 / (high - low)) * size);
    return number < size ? number : size - 1;
  }
};

}  // namespace rollcast::extend
