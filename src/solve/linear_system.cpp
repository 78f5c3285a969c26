#include "solve/linear_system.hpp"

#include <new>
#include <optional>

// Threads inside Eigen would make its sums depend on their number.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <Eigen/SparseLU>

namespace rollcast::exact {

/// The two methods suit opposite models. Where episodes mix quickly, iteration converges and a
/// factorisation fills in. On long chains and grids, iteration crawls and the factors stay sparse.
struct LinearSystem::Solvers {
  using Matrix = Eigen::SparseMatrix<double>;

  Matrix matrix;
  std::optional<Eigen::SparseLU<Matrix>> factors;

  [[nodiscard]] std::optional<Eigen::VectorXd> iterate(const Eigen::VectorXd& b) const {
    Eigen::BiCGSTAB<Matrix, Eigen::IdentityPreconditioner> solver(matrix);
    solver.setTolerance(1e-8).setMaxIterations(300);
    Eigen::VectorXd x = solver.solve(b);
    // The method's own running residual can drift far from the true one.
    if ((matrix * x - b).norm() <= 1e-4 * b.norm()) return x;
    return std::nullopt;
  }

  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& b) {
    if (!factors) {
      if (auto x = iterate(b)) return *std::move(x);
      // Eigen catches a failed allocation, and tells of it only here.
      if (factors.emplace(matrix).lastErrorMessage().starts_with("UNABLE TO"))
        throw std::bad_alloc();
    }
    if (factors->info() != Eigen::Success) return Eigen::VectorXd::Zero(b.size());
    return factors->solve(b);
  }
};

LinearSystem::LinearSystem(const DecisionGraph& chain, Direction direction)
    : solvers_(std::make_unique<Solvers>()) {
  std::vector<Eigen::Triplet<double>> entries;
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    entries.emplace_back(state, state, 1);
    for (const Edge& edge : chain.edges(state)) {
      const bool forward = direction == Direction::kForward;
      entries.emplace_back(forward ? edge.target : state, forward ? state : edge.target,
                           -edge.probability);
    }
  }
  solvers_->matrix.resize(chain.states(), chain.states());
  solvers_->matrix.setFromTriplets(entries.begin(), entries.end());
}

LinearSystem::~LinearSystem() = default;

std::vector<double> LinearSystem::solve(std::span<const double> b) {
  const Eigen::Map<const Eigen::VectorXd> given(b.data(), static_cast<Eigen::Index>(b.size()));
  // Refinement passes tiny residuals, whose squares would underflow.
  const double scale = given.lpNorm<Eigen::Infinity>();
  const Eigen::VectorXd x = solvers_->solve(given / scale) * scale;
  if (!x.allFinite()) return std::vector<double>(b.size());
  return {x.begin(), x.end()};
}

}  // namespace rollcast::exact
