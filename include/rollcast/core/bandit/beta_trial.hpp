#pragma once

#include <cstdint>

#include <rollcast/core/config.hpp>
#include <rollcast/core/distributions.hpp>
#include <rollcast/core/lanes.hpp>
#include <rollcast/core/maths.hpp>

namespace rollcast::core {

/// The form in which a BetaTrial takes a shape, which is at least 1.
template <class F>
ROLLCAST_INLINE F spread_of_shape(const F& shape) {
  return 1.0F / square_root(multiply_add(shape, F(9.0F), F(-3.0F)));
}

/// A proposal for a Beta draw, from two random words. Those that pass have its law exactly.
///
/// It is a ratio of two Gamma proposals (Marsaglia and Tsang, 2000). Each is (1 + y)^3 / (9 c^2),
/// where c is the spread and y is c times a normal draw x. They pass together, if a uniform number
/// is above the chance that either fails. Its first 8 bits nearly always show that.
template <class W>
class BetaTrial {
 public:
  using F = Float<W>;

  ROLLCAST_INLINE BetaTrial(const F& alpha_spread, const F& beta_spread, const W& radius_word,
                            const W& angle_word)
      : first_bits_(angle_word & W(0xFFU)) {
    const Pair<F> normal = normal_pair(radius_word, angle_word);
    wins_ = {alpha_spread, normal.first, alpha_spread * normal.first};
    losses_ = {beta_spread, normal.second, beta_spread * normal.second};
  }

  /// p / (1 - p) for the draw p, which keeps its digits near 1.
  [[nodiscard]] ROLLCAST_INLINE F odds() const {
    return wins_.scaled_by(losses_.spread) / losses_.scaled_by(wins_.spread);
  }

  /// Needs no logarithm: a proposal fails with a chance below (x y)^2 / (12 min(1, 1 + y)).
  [[nodiscard]] ROLLCAST_INLINE Mask<W> surely_passes() const {
    const F a = wins_.x * wins_.y;
    const F b = losses_.x * losses_.y;
    const F least = smaller(smaller(wins_.y, losses_.y), F(0.0F));
    return multiply_add(a, a, b * b) <
           float_of(first_bits_) * multiply_add(least, F(12.0F / 256), F(12.0F / 256));
  }

  /// `word` gives the uniform number's further bits.
  [[nodiscard]] ROLLCAST_INLINE Mask<W> passes(const W& word) const {
    const F log_of_rest = log_of(unit_from(((first_bits_ << 24U) | (word >> 8U)) ^ W(~0U)));
    return both(F(-1.0F) < smaller(wins_.y, losses_.y),
                log_of_rest < wins_.log_chance() + losses_.log_chance());
  }

 private:
  struct Gamma {
    F spread;
    F x;
    F y;

    [[nodiscard]] ROLLCAST_INLINE F scaled_by(const F& other_spread) const {
      const F root = 1.0F + y;
      const F scaled = root * other_spread;
      return scaled * scaled * root;
    }

    /// (log(1 + y) - y + y^2 / 2 - y^3 / 3) / (3 c^2). For a small y the terms cancel, and a small
    /// c would magnify their rounding, so the series takes over.
    [[nodiscard]] ROLLCAST_INLINE F log_chance() const {
      const F square = y * y;
      const F series = square * square * polynomial(y, -0.25F, 0.2F, -1.0F / 6, 1.0F / 7);
      const F direct =
          multiply_add(y, polynomial(y, -1, 0.5F, -1.0F / 3), log_of(larger(1.0F + y, F(1e-10F))));
      return select(square < F(0.01F), series, direct) / (3.0F * spread * spread);
    }
  };

  W first_bits_;
  Gamma wins_;
  Gamma losses_;
};

}  // namespace rollcast::core
