#include "solvers/covariance.hpp"

#include <Eigen/Eigenvalues>
#include <map>

#include "solvers/scaled_curvature.hpp"

namespace clprog::sas::fitting {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Eigenvalues find a null space most reliably, but they take memory as the square of the size and time as its cube.
constexpr Index max_dense_size = 200;

// Sorts variables into groups, as links between pairs are found: a disjoint-set forest.
class Groups {
public:
    explicit Groups(Index size) : parents_(to_size(size), none) {}

    /// Linking a variable to itself puts it into a group of its own.
    void link(Index a, Index b) {
        const Index first = root(a);
        const Index second = root(b);
        parents_[to_size(std::max(first, second))] = std::min(first, second);
    }

    /// The members of each group, in rising order. Variables that were never linked are left out.
    [[nodiscard]] std::vector<std::vector<Index>> members() {
        std::map<Index, std::vector<Index>> by_root;
        for (Index j = 0; j < std::ssize(parents_); ++j) {
            if (parents_[to_size(j)] != none) by_root[root(j)].push_back(j);
        }
        std::vector<std::vector<Index>> groups;
        groups.reserve(by_root.size());
        for (auto& entry : by_root) groups.push_back(std::move(entry.second));
        return groups;
    }

private:
    static constexpr Index none = -1;

    Index root(Index j) {
        Index& parent = parents_[to_size(j)];
        return parent = parent == none || parent == j ? j : root(parent);
    }

    std::vector<Index> parents_;
};

}  // namespace

// Inverts a ScaledCurvature. Up to `max_dense_size` it holds the inverse, and above that a sparse factorisation.
class Covariance::ScaledInverse {
public:
    ScaledInverse(const QuadraticModel& quadratic, double noise)
        : curvature_(quadratic),
          size_(curvature_.size()),
          min_eigenvalue_(std::max(square(noise), 1e-12)),
          min_component_(std::max(10 * noise, 1e-3)) {}

    /// Prepares for `times`, and returns the degeneracies that it met.
    std::vector<Degeneracy> invert() { return is_dense() ? invert_dense() : factorise_sparse(); }

    [[nodiscard]] VectorXd times(VectorXd v) const {
        if (is_dense()) return dense_ * v;
        for (Index j = 0; j < size_; ++j) {
            if (held_[to_size(j)]) v(j) = 0;
        }
        return factors_.solve(v);
    }

    [[nodiscard]] VectorXd column(Index j) const {
        return is_dense() ? VectorXd(dense_.col(j)) : times(VectorXd::Unit(size_, j));
    }

    [[nodiscard]] const VectorXd& scales() const { return curvature_.scales; }

private:
    [[nodiscard]] bool is_dense() const { return size_ <= max_dense_size; }

    [[nodiscard]] Degeneracy degeneracy_of(const std::vector<Index>& members, double nullity,
                                           const VectorXd& null_vector) const {
        Degeneracy group{.nullity = static_cast<std::size_t>(std::max(std::round(nullity), 1.0))};
        for (const Index member : members) {
            group.variables.push_back(to_size(member));
            group.direction.push_back(null_vector(member) * scales()(member));
        }
        return group;
    }

    // A singular matrix gets its Moore-Penrose inverse.
    std::vector<Degeneracy> invert_dense() {
        factors_.compute(curvature_.lower);
        if (factors_.info() == Eigen::Success && factors_.vectorD().minCoeff() > min_eigenvalue_) {
            dense_ = factors_.solve(MatrixXd::Identity(size_, size_));
            // The trace of the inverse bounds its largest eigenvalue, so most fits need no eigenvalues.
            if (dense_.trace() * min_eigenvalue_ <= 1) return {};
        }
        const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen{MatrixXd(curvature_.lower)};  // reads the lower triangle
        const Index nullity = (eigen.eigenvalues().array() <= min_eigenvalue_).count();
        const MatrixXd kept = eigen.eigenvectors().rightCols(size_ - nullity);
        const MatrixXd divided = kept * eigen.eigenvalues().tail(size_ - nullity).cwiseInverse().asDiagonal();
        dense_ = divided * kept.transpose();

        const MatrixXd null_space = eigen.eigenvectors().leftCols(nullity);
        const MatrixXd projector = null_space * null_space.transpose();
        const auto linked = [&](Index a, Index b) { return std::abs(projector(a, b)) > square(min_component_); };
        Groups groups(size_);
        for (Index a = 0; a < size_; ++a) {
            for (Index b = 0; b <= a; ++b) {
                if (linked(a, a) && linked(b, b) && linked(a, b)) groups.link(a, b);
            }
        }
        std::vector<Degeneracy> found;
        for (const std::vector<Index>& members : groups.members()) {
            double trace = 0;
            for (const Index member : members) trace += projector(member, member);
            found.push_back(degeneracy_of(members, trace, projector.col(members.front())));
        }
        return found;
    }

    // A tiny pivot marks a column that depends on the columns before it. Holding those variables fixed leaves a regular
    // matrix, whose inverse is a generalised inverse of the whole.
    std::vector<Degeneracy> factorise_sparse() {
        factors_.setShift(1e-14).compute(curvature_.lower);  // a pivot of exactly 0 would stop the factorisation
        // A pivot is a few times larger than the eigenvalue that causes it.
        const VectorXd pivots = factors_.permutationPinv() * factors_.vectorD();
        for (const double pivot : pivots) held_.push_back(!(pivot > 10 * min_eigenvalue_));
        factors_.setShift(0).factorize(curvature_.holding(held_));

        Groups groups(size_);
        for (Index j = 0; j < size_; ++j) {
            if (!held_[to_size(j)]) continue;
            const VectorXd direction = null_vector(j);
            for (Index i = 0; i < size_; ++i) {
                if (i == j || std::abs(direction(i)) > min_component_) groups.link(i, j);
            }
        }
        std::vector<Degeneracy> found;
        const auto is_held = [&](Index j) { return held_[to_size(j)]; };
        for (const std::vector<Index>& members : groups.members()) {
            const auto nullity = static_cast<double>(std::ranges::count_if(members, is_held));
            found.push_back(degeneracy_of(members, nullity, null_vector(*std::ranges::find_if(members, is_held))));
        }
        return found;
    }

    // The unit vector that moves one held variable, while the variables that are not held cancel its effect.
    [[nodiscard]] VectorXd null_vector(Index held) const {
        const VectorXd move = VectorXd::Unit(size_, held);
        return (move - times(curvature_.times(move))).normalized();
    }

    ScaledCurvature curvature_;
    Index size_;
    double min_eigenvalue_;  // a smaller one counts as 0
    double min_component_;   // a variable with a smaller component in a unit null vector has no part in it
    MatrixXd dense_;
    SparseCholesky factors_;
    std::vector<bool> held_;
};

Covariance::Covariance(const QuadraticModel& quadratic, double noise)
    : inverse_(std::make_unique<ScaledInverse>(quadratic, noise)),
      degeneracies_(inverse_->invert()),
      determined_(quadratic.gradient.size(), true) {
    const VectorXd& scales = inverse_->scales();
    for (Index j = 0; j < scales.size(); ++j) {
        if (scales(j) == 0) degeneracies_.push_back({{to_size(j)}, 1, {1.0}});
        variances_.push_back(inverse_->column(j)(j) * scales(j) * scales(j));
    }
    for (const Degeneracy& group : degeneracies_) {
        for (const std::size_t j : group.variables) determined_[j] = false;
    }
}

Covariance::~Covariance() = default;

Vector Covariance::column(std::size_t variable) const {
    const auto j = static_cast<Index>(variable);
    const VectorXd values = (inverse_->column(j) * inverse_->scales()(j)).cwiseProduct(inverse_->scales());
    return {values.begin(), values.end()};
}

double Covariance::variance_of(std::span<const double> gradient) const {
    const VectorXd scaled = inverse_->scales().cwiseProduct(VectorXd::Map(gradient.data(), std::ssize(gradient)));
    return scaled.dot(inverse_->times(scaled));
}

}  // namespace clprog::sas::fitting
