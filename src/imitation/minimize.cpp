#include "imitation/minimize.hpp"

#include <deque>
#include <numeric>
#include <utility>

namespace rollcast::imitation {
namespace {

using Vector = std::vector<double>;

constexpr int kMostIterations = 1000;
constexpr std::size_t kRemembered = 8;
constexpr double kFlatGradient = 1e-6;
constexpr double kShortestStep = 1e-12;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector plus(Vector a, double scale, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += scale * b[i];
  return a;
}

/// A step, and what it did to the gradient.
struct Change {
  Vector step;
  Vector gradient;
  double curvature;
};

/// `direction` times the inverse Hessian that `history` suggests (Nocedal, 1980).
Vector precondition(Vector direction, const std::deque<Change>& history) {
  if (history.empty()) return direction;
  Vector weights;
  for (std::size_t i = history.size(); i-- > 0;) {
    weights.push_back(dot(history[i].step, direction) / history[i].curvature);
    direction = plus(std::move(direction), -weights.back(), history[i].gradient);
  }
  const Change& last = history.back();
  const double scale = last.curvature / dot(last.gradient, last.gradient);
  for (double& entry : direction) entry *= scale;
  for (const Change& change : history) {
    const double weight = weights.back() - dot(change.gradient, direction) / change.curvature;
    direction = plus(std::move(direction), weight, change.step);
    weights.pop_back();
  }
  return direction;
}

}  // namespace

Vector minimize(std::size_t size, const SmoothFunction& function) {
  Vector x(size);
  Vector gradient(size);
  double value = function(x, gradient);
  std::deque<Change> history;
  for (int i = 0; i < kMostIterations && dot(gradient, gradient) > kFlatGradient * kFlatGradient;
       ++i) {
    const Vector uphill = precondition(gradient, history);
    const double least_gain = 1e-4 * dot(gradient, uphill);
    const double before = value;
    Vector next;
    Vector next_gradient(size);
    double length = 2;
    do {
      length /= 2;
      if (length < kShortestStep) return x;
      next = plus(x, -length, uphill);
      value = function(next, next_gradient);
    } while (value > before - length * least_gain);

    Change change{plus(next, -1, x), plus(next_gradient, -1, gradient)};
    change.curvature = dot(change.step, change.gradient);
    if (change.curvature > 0) history.push_back(std::move(change));
    if (history.size() > kRemembered) history.pop_front();
    x = std::move(next);
    gradient = std::move(next_gradient);
  }
  return x;
}

}  // namespace rollcast::imitation
