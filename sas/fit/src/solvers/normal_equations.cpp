#include "solvers/normal_equations.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>

namespace clprog::sas::fitting {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

// Added to a unit diagonal, so that dependent columns give a long step and not a failure.
constexpr double least_damping = 1e-10;
constexpr int most_passes = 12;

std::size_t place(Index i) { return static_cast<std::size_t>(i); }

// The variables that the null space links, directly or through others.
std::vector<Degeneracy> degeneracies(const MatrixXd& null_space, const VectorXd& units, double least_share) {
    const MatrixXd projector = null_space * null_space.transpose();
    const auto linked = [&](Index a, Index b) { return std::abs(projector(a, b)) > square(least_share); };
    std::vector<Degeneracy> groups;
    std::vector<bool> seen(place(projector.rows()));
    for (Index first = 0; first < projector.rows(); ++first) {
        if (seen[place(first)] || !linked(first, first)) continue;
        std::vector<Index> members{first};
        seen[place(first)] = true;
        for (std::size_t next = 0; next < members.size(); ++next) {
            for (Index b = 0; b < projector.rows(); ++b) {
                if (seen[place(b)] || !linked(b, b) || !linked(members[next], b)) continue;
                seen[place(b)] = true;
                members.push_back(b);
            }
        }
        std::ranges::sort(members);
        Degeneracy& group = groups.emplace_back();
        double trace = 0;
        for (const Index member : members) {
            group.variables.push_back(place(member));
            group.direction.push_back(projector(member, first) * units(member));
            trace += projector(member, member);
        }
        group.freedoms = static_cast<std::size_t>(std::max(std::round(trace), 1.0));
    }
    return groups;
}

}  // namespace

// Works in units that give the curvature a diagonal of 1, so that nothing depends on the parameters' own units.
// A variable with no effect has the unit 0.
class NormalEquations::State {
public:
    explicit State(const Quadratic& quadratic)
        : size_(std::ssize(quadratic.gradient)), units_(size_), gradient_(size_), curvature_(size_, size_) {
        const Vector diagonal = quadratic.diagonal();
        std::vector<Eigen::Triplet<double>> entries;
        for (int j = 0; j < size_; ++j) {
            units_(j) = std::isnormal(diagonal[place(j)]) ? 1 / std::sqrt(diagonal[place(j)]) : 0;
            gradient_(j) = units_(j) * quadratic.gradient[place(j)];
            entries.emplace_back(j, j, 1.0);
        }
        for (const auto& entry : quadratic.curvature) {
            const auto row = static_cast<int>(entry.row);
            const auto column = static_cast<int>(entry.column);
            if (row != column) entries.emplace_back(row, column, entry.value * units_(row) * units_(column));
        }
        curvature_.setFromTriplets(entries.begin(), entries.end());
        factors_.analyzePattern(curvature_);
    }

    // Each pass solves for the variables that are not held, goes as far as the walls allow, and holds those that
    // have reached one.
    Step step(std::span<const double> damping, std::span<const Range> room) {
        VectorXd extra(size_), low(size_), high(size_);
        std::vector<bool> held(place(size_));
        for (Index j = 0; j < size_; ++j) {
            extra(j) = least_damping + damping[place(j)] * square(units_(j));
            low(j) = units_(j) > 0 ? room[place(j)].low / units_(j) : 0;
            high(j) = units_(j) > 0 ? room[place(j)].high / units_(j) : 0;
            held[place(j)] = (low(j) == 0 && gradient_(j) >= 0) || (high(j) == 0 && gradient_(j) <= 0);
        }
        VectorXd at = VectorXd::Zero(size_);
        for (int pass = 0; pass < most_passes; ++pass) {
            const VectorXd move = solve(-(gradient_ + times(at) + extra.cwiseProduct(at)), extra, held);
            if (!move.allFinite()) break;
            double share = 1;
            for (Index j = 0; j < size_; ++j) {
                if (move(j) != 0) share = std::min(share, ((move(j) < 0 ? low(j) : high(j)) - at(j)) / move(j));
            }
            // A little past the first wall, so that rounding cannot leave its variable short of it.
            const VectorXd blocked = (at + share * (1 + 1e-12) * move).cwiseMax(low).cwiseMin(high);
            const VectorXd clipped = (at + move).cwiseMax(low).cwiseMin(high);
            at = gain(clipped) >= gain(blocked) ? clipped : blocked;
            if (share == 1) break;
            for (Index j = 0; j < size_; ++j) {
                if ((move(j) < 0 && at(j) == low(j)) || (move(j) > 0 && at(j) == high(j))) held[place(j)] = true;
            }
        }
        Step result{Vector(place(size_)), gain(at)};
        for (Index j = 0; j < size_; ++j) {
            const Range walls = room[place(j)];
            const bool moved = at(j) != 0;
            result.change[place(j)] = moved && at(j) == low(j)    ? walls.low
                                      : moved && at(j) == high(j) ? walls.high
                                                                  : at(j) * units_(j);
        }
        return result;
    }

    Covariance covariance(double noise) {
        const double least_eigenvalue = std::max(square(noise), 1e-12);
        Covariance result{.determined = std::vector(place(size_), true)};
        factors_.factorize(curvature_);
        const bool definite = factors_.info() == Eigen::Success && factors_.vectorD().minCoeff() > least_eigenvalue;
        MatrixXd inverse;
        if (definite) inverse = factors_.solve(MatrixXd::Identity(size_, size_));
        // The trace bounds the largest eigenvalue of the inverse, so the dense search for null directions is rare.
        if (!definite || inverse.trace() * least_eigenvalue > 1) {
            const Eigen::SelfAdjointEigenSolver<MatrixXd> modes{MatrixXd(curvature_)};  // reads the lower triangle
            const Index nulls = (modes.eigenvalues().array() <= least_eigenvalue).count();
            const MatrixXd kept = modes.eigenvectors().rightCols(size_ - nulls);
            const MatrixXd divided = kept * modes.eigenvalues().tail(size_ - nulls).cwiseInverse().asDiagonal();
            inverse = divided * kept.transpose();
            result.degeneracies =
                degeneracies(modes.eigenvectors().leftCols(nulls), units_, std::max(10 * noise, 1e-3));
        }
        for (Index a = 0; a < size_; ++a) {
            if (units_(a) == 0) result.degeneracies.push_back({{place(a)}, 1, {1.0}});
            Vector& row = result.matrix.emplace_back();
            for (Index b = 0; b < size_; ++b) row.push_back(inverse(b, a) * units_(a) * units_(b));
        }
        for (const Degeneracy& group : result.degeneracies) {
            for (const std::size_t j : group.variables) result.determined[j] = false;
        }
        return result;
    }

private:
    [[nodiscard]] VectorXd times(const VectorXd& v) const { return curvature_.selfadjointView<Eigen::Lower>() * v; }
    [[nodiscard]] double gain(const VectorXd& v) const { return -v.dot(2 * gradient_ + times(v)); }

    VectorXd solve(VectorXd right, const VectorXd& extra, const std::vector<bool>& held) {
        Sparse matrix = curvature_;
        for (Index column = 0; column < size_; ++column) {
            if (held[place(column)]) right(column) = 0;
            for (Sparse::InnerIterator entry(matrix, column); entry; ++entry) {
                if (entry.row() == column) {
                    entry.valueRef() += extra(column);
                } else if (held[place(column)] || held[place(entry.row())]) {
                    entry.valueRef() = 0;
                }
            }
        }
        factors_.factorize(matrix);
        return factors_.solve(right);
    }

    Index size_;
    VectorXd units_;
    VectorXd gradient_;
    Sparse curvature_;
    Eigen::SimplicialLDLT<Sparse> factors_;
};

NormalEquations::NormalEquations(const Quadratic& quadratic) : state_(std::make_unique<State>(quadratic)) {}

NormalEquations::~NormalEquations() = default;

Step NormalEquations::step(std::span<const double> damping, std::span<const Range> room) {
    return state_->step(damping, room);
}

Covariance NormalEquations::covariance(double noise) { return state_->covariance(noise); }

}  // namespace clprog::sas::fitting
