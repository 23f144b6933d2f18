#include "quadrature/orthogonal.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace clprog::sas::detail {
namespace {

// Lanczos' process loses orthogonality once a node settles on one of the points, so lists up to this length keep all
// their vectors, against which each new one is reorthogonalised.
constexpr std::size_t longest_swept = 20000;

Eigen::Map<Eigen::VectorXd> as_vector(std::vector<double>& values) { return {values.data(), std::ssize(values)}; }

}  // namespace

OrthogonalPolynomials::OrthogonalPolynomials(const Rule& points) : basis_(1) {
    for (const auto& [x, weight] : points) {
        positions_.push_back(x);
        basis_[0].push_back(std::sqrt(weight));
    }
}

bool OrthogonalPolynomials::extend_to(std::size_t order) {
    const double span = as_vector(positions_).maxCoeff() - as_vector(positions_).minCoeff();
    while (diagonal_.size() < order) {
        std::vector<double> values = basis_.back();
        auto next = as_vector(values);
        next.array() *= as_vector(positions_).array();
        const double centre = next.dot(as_vector(basis_.back()));
        next -= centre * as_vector(basis_.back());
        if (!beside_.empty()) next -= beside_.back() * as_vector(basis_[basis_.size() - 2]);
        for (auto& earlier : basis_) next -= next.dot(as_vector(earlier)) * as_vector(earlier);
        const double norm = next.norm();
        if (span == 0 || norm <= 1e-7 * span) return false;
        diagonal_.push_back(centre);
        beside_.push_back(norm);
        next /= norm;
        basis_.push_back(std::move(values));
        if (positions_.size() > longest_swept && basis_.size() > 2) basis_.erase(basis_.begin());
    }
    return true;
}

// Golub and Welsch: the nodes are the Jacobi matrix's eigenvalues, and the weights the squared first components.
Rule OrthogonalPolynomials::gauss_rule(std::size_t order) const {
    const auto size = static_cast<Eigen::Index>(order);
    // Eigen's test for convergence takes the entries to be near 1.
    const double unit = beside_[0];
    const Eigen::VectorXd diagonal = Eigen::Map<const Eigen::VectorXd>(diagonal_.data(), size) / unit;
    const Eigen::VectorXd beside = Eigen::Map<const Eigen::VectorXd>(beside_.data(), size - 1) / unit;
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal, beside);
    Rule nodes;
    nodes.reserve(order);
    for (Eigen::Index k = 0; k < size; ++k) {
        const double component = solver.eigenvectors()(0, k);
        nodes.push_back({unit * solver.eigenvalues()[k], component * component});
    }
    return nodes;
}

// The error is at most w^2n / (2n)! times the squared norm of the monic polynomial of degree n.
double OrthogonalPolynomials::resolved_frequency(std::size_t order, double error) const {
    double log_bound = std::log(error);
    for (std::size_t k = 1; k <= order; ++k) {
        log_bound += std::log(static_cast<double>(2 * k * (2 * k - 1)) / (beside_[k - 1] * beside_[k - 1]));
    }
    return std::exp(log_bound / static_cast<double>(2 * order));
}

}  // namespace clprog::sas::detail
